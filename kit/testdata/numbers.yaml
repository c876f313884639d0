# Numbers that the manual's kits lack, and keys that one entry has twice.
version: 2
attributes:
  Armour: {min: 1, initial: 5, max: 10, absorbs: 0.5}
  Mana: {initial: 5, max: 10}
effects:
  burn: {duration: 3s, period: 500ms, damage: 1, heal: 1, max_stacks: 3, add: {Mana: 1, Armour: 1}, bonus: {Mana: 1}, modifiers: {Modifier.A: 2, Modifier.B: 2}}
projectiles:
  ball:
    {speed: 9, gravity: 9, radius: 1, life: 9s, fuse: 2s, bounce: 0.5, bounces: 2, homing: 1, seek: 1, health: 5, splash_radius: 2,
     impact: {damage: 1, heal: 1, impulse: 2, knockback: 2, knockback_for: 1s, falloff: {from: 1, to: 5, least: 0.5}, effects: [burn], dose: {duration: 1s, strength: 2}},
     splash: {damage: 1, heal: 1, impulse: 2, grab: {for: 1s, offset: {z: 1}}, falloff: {from: 1, to: 5, least: 0.5}, effects: [burn], dose: {duration: 1s, strength: 2}}}
abilities:
  all:
    button: fire
    cast: 1s
    channel: 2s
    pulse: 1s
    cost: {Mana: 1, Armour: 1}
    cooldown: {time: 1s, charges: 2}
    guard: {arc: 1, passes: 0.5, stamina: Mana, cost: 2, parry: 100ms}
    do:
      - shot: {range: 9, radius: 1, spread: 0.1, pellets: 2, pierce: 1, pierce_loss: 0.5, penetration: 1, impact: {hitboxes: {head: 2, chest: 1}}, then: {chain: {range: 5, jumps: 2}}}
      - cone: {range: 5, angle: 1}
      - burst: {radius: 2}
      - warp: {range: 4, angle: 1, gap: 1}
      - sound: {name: bang, range: 9}
      - pick_up: {slots: [hand], range: 2}
      - place: {prop: bomb, life: 5s}
  gun: {item: {attributes: {Mana: 2, Armour: 2}, life: 9s}}
slots:
  hand: {button: use}
kinds:
  hero:
    rig: mannequin
    attributes: {Mana: 2, Armour: 2}
    movement: {radius: 0.3, height: 2, crouch_height: 1, crouch_speed: 0.5, step_height: 0.3, max_slope: 1, gravity: 9, climb_speed: 2, swim_speed: 1}
