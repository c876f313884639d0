# The arena's kit. To change it, save it with `demo kit > arena.yaml`, and play with
# `demo --kit arena.yaml`: each save then retunes the running match. docs/kits.md explains
# every key, and `demo kit --schema` prints a schema for your editor.
version: 2

slots:
  hand: {button: fire}

attributes:
  Ammo: {initial: 30, max: 30, limit: Magazine, visibility: owner}
  Stamina: {initial: 60, max: 60, visibility: owner}
  Magazine: {initial: 30, max: 30, visibility: owner}

abilities:
  stunnable:
    template: true
    interrupted_by: [State.Stunned]
  handed:
    template: true
    extends: stunnable
    blocked_by: [State.Casting, State.Swinging, State.Guarding]

  rifle:
    extends: handed
    item: {attributes: {Ammo: 30, Magazine: 30}, life: 20s}
    repeat: true
    cooldown: {time: 100ms, rate: Modifier.FireRate}
    cost: {Ammo: 1}
    do:
      shot:
        spread: 0.004
        impact:
          damage: 6
          hitboxes: {head: 2.5, hand.l: 0.5, hand.r: 0.5, shin.l: 0.75, shin.r: 0.75, foot.l: 0.5, foot.r: 0.5}
  reload:
    extends: handed
    button: reload
    cast: 900ms
    owns: [State.Casting.Reload]
    do:
      add: {attribute: Ammo, amount: 30}
  grenade:
    extends: handed
    button: throw
    cast: 200ms
    montage: throw
    cooldown: {time: 7s, charges: 2}
    owns: [State.Casting.Throw]
    do: {launch: grenade}
  combo:
    extends: stunnable
    button: light
    owns: [State.Swinging]
    blocked_by: [State.Casting, State.Guarding]
    while: {Modifier.MoveSpeed.Swinging: 0.75}
    do: cue_section
    combo:
      montage: combo
      socket: weapon
      steps:
        - section: light1
          impact: {damage: 20, lands: when_seen}
          cancelled_by: [dash]
          next:
            - {section: light2}
            - {section: heavy, button: heavy, needs_hit: true}
        - section: light2
          impact: {damage: 20, lands: when_seen, effects: [slow]}
          cancelled_by: [dash]
          next:
            - {section: light3}
            - {section: heavy, button: heavy, needs_hit: true}
        - section: light3
          impact: {damage: 35, lands: when_seen}
        - section: heavy
          impact: {damage: 30, lands: when_seen, effects: [stun], knockback: 9, knockback_for: 250ms, hit_stop: 70ms}
  guard:
    extends: handed
    button: guard
    hold: true
    channel: 4s
    cooldown: {time: 600ms}
    owns: [State.Guarding]
    while: {Modifier.MoveSpeed.Guarding: 0.6}
    start: {apply: recovery}
    guard: {arc: 1.3, stops: swings, stamina: Stamina, broken: [stun], parry: 200ms, stagger: [stun]}
  dash:
    extends: handed
    button: dash
    cooldown: {time: 2s}
    do:
      - dash: {speed: 18, for: 180ms}
      - cue: dash
  heal:
    extends: handed
    button: heal
    cast: 1500ms
    montage: heal
    cooldown: {time: 10s}
    owns: [State.Casting.Heal]
    while: {Modifier.MoveSpeed.Casting: 0.5}
    do:
      - heal: 60
      - cue: heal
  shield:
    extends: stunnable
    button: shield
    cooldown: {time: 12s}
    do:
      - apply: shield
      - cue: shield
  haste:
    extends: stunnable
    button: haste
    cooldown: {time: 20s, survives_death: true}
    do:
      - apply: haste
      - cue: haste

  # These are for the yard, all of which is one zone.
  marksman:
    extends: handed
    item: {attributes: {Ammo: 6, Magazine: 6}, life: 20s}
    cooldown: {time: 700ms, rate: Modifier.FireRate}
    cost: {Ammo: 1}
    do: {shot: {impact: {damage: 45, hitboxes: {head: 2.5}}}}
  take:
    extends: handed
    button: take
    requires: [Zone.Yard]
    do: {pick_up: {slots: [hand]}}
  smoke:
    extends: handed
    button: smoke
    requires: [Zone.Yard]
    cast: 200ms
    montage: throw
    cooldown: {time: 15s}
    owns: [State.Casting.Throw]
    do: {launch: smoke}
  step:
    trigger: footstep
    requires: [Zone.Yard]
    do: {sound: {name: step, range: 14}}

projectiles:
  grenade:
    speed: 22
    gravity: 12
    radius: 0.12
    impact: {damage: 35, effects: [poison, slow]}
    splash: {damage: 15, effects: [poison, slow]}
    splash_radius: 3
  smoke: {speed: 12, gravity: 15, radius: 0.12, bounce: 0.3, fuse: 1200ms, targets: bodies}

effects:
  shield:
    duration: 2s
    grants: [State.Shielded]
    dispels: [State.Ailing]
  haste:
    duration: 4s
    grants: [State.Hasted]
    modifiers: {Modifier.CooldownRate.Haste: 2}
  recovery:
    duration: 8s
    period: 500ms
    add: {Stamina: 5}
  slow:
    duration: 1500ms
    grants: [State.Ailing.Slowed]
    blocked_by: [State.Shielded]
    modifiers: {Modifier.MoveSpeed.Slow: 0.6}
  poison:
    duration: 3s
    period: 500ms
    damage: 2
    max_stacks: 3
    grants: [State.Ailing.Poisoned]
    blocked_by: [State.Shielded]
  stun:
    duration: 800ms
    grants: [State.Stunned]
    blocked_by: [State.Shielded]
    modifiers: {Modifier.MoveSpeed.Stun: 0}

  # These are on sale in the buy phase. A player has one at a time.
  perk:
    template: true
    duration: endless
    survives_death: true
    dispels: [Perk]
  boots:
    extends: perk
    grants: [Perk.boots]
    modifiers: {Modifier.MoveSpeed.Boots: 1.1}
  trigger:
    extends: perk
    grants: [Perk.trigger]
    modifiers: {Modifier.FireRate.Trigger: 1.15}
  focus:
    extends: perk
    grants: [Perk.focus]
    bonus: {CooldownPercent: 20}

kinds:
  fighter:
    rig: fighter
    attributes: {MoveSpeed: 6}
    slots: {hand: rifle}
    movement: {jump: jump, crouch: crouch, lean: 0.35, lean_left: left, lean_right: right}
