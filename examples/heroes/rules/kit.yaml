# The heroes, and their numbers. docs/kits.md explains every key.
version: 2

attributes:
  Health: {initial: 200, max: 200}
  Armour: {max: 100, absorbs: 0.5}

effects:
  spray: {duration: 400ms, max_stacks: 3}
  grabbed: {duration: 1s, keep_timer: true, grants: [State.Grabbed]}

abilities:
  gun:
    template: true
    button: primary
    blocked_by: [State.Grabbed]
    do: {shot: {targets: &foes [enemies, bodies]}} # so it passes through teammates

  rifle:
    extends: gun
    cooldown: {time: 1s}
    do:
      shot:
        pierce: 2
        pierce_loss: 0.25
        penetration: 1
        impact: {damage: 80, hitboxes: {head: 2}, falloff: {from: 30, to: 50, least: 0.5}}
  pistol:
    extends: gun
    button: secondary
    repeat: true
    cooldown: {time: 125ms}
    do:
      shot:
        impact: {damage: 8}
        recoil: {effect: spray, pattern: [{}, {pitch: 0.004}, {pitch: 0.008}, {pitch: 0.01, yaw: 0.004}]}

  rocket: {button: primary, cooldown: {time: 1s}, do: {launch: rocket}}
  grenade: {button: secondary, cooldown: {time: 4s}, do: {launch: grenade}}

  beam:
    button: primary
    hold: true
    channel: 1m
    pulse: 125ms
    interrupted_by: [State.Grabbed]
    do: {shot: {range: 15, radius: 0.4, targets: allies, impact: {heal: 5}}}
  dart: {button: secondary, cooldown: {time: 3s}, do: {launch: dart}}

  hook:
    extends: gun
    cooldown: {time: 3s}
    do: {shot: {range: 18, radius: 0.25, impact: {damage: 30, effects: [grabbed], grab: {for: 1s, offset: {z: 1.5}}, lands: when_seen}}}
  barrier:
    button: secondary
    cooldown: {time: 10s}
    do: {place: {prop: barrier, offset: {y: 1.5, z: 3}, life: 6s}}

  turret:
    button: primary
    cooldown: {time: 12s}
    do: {turret: {prop: turret, offset: {y: 0.5, z: 1.5}, life: 12s, range: 15, delay: 1s, pause: 250ms, impact: {damage: 6, lands: health_first}}}
  mine:
    button: secondary
    cooldown: {time: 6s}
    do: {mine: {prop: mine, offset: {y: 0.1, z: 1}, life: 30s, radius: 3, impact: {damage: 100, impulse: 6}}}

  combo:
    button: primary
    owns: [State.Swinging]
    interrupted_by: [State.Grabbed]
    combo:
      montage: combo
      socket: blade
      targets: *foes
      steps:
        - {section: left, impact: {damage: 30}, next: [{section: right}]}
        - {section: right, impact: {damage: 30}, next: [{section: finish, needs_hit: true}]}
        - {section: finish, impact: {damage: 60, knockback: 6, knockback_for: 200ms}}
  deflect:
    button: secondary
    cooldown: {time: 6s}
    channel: 1500ms
    owns: [State.Deflecting]
    cancels: [State.Swinging]

projectiles:
  rocket:
    speed: 30
    radius: 0.15
    health: 20
    targets: *foes
    impact: {damage: 90}
    splash: {damage: 40, impulse: 11, falloff: {from: 1, to: 3, least: 0.25}}
    splash_radius: 3
    splash_targets: [enemies, bodies, self]
  grenade:
    speed: 14
    gravity: 20
    bounce: 0.5
    fuse: 2s
    radius: 0.1
    targets: *foes
    impact: {damage: 70}
    splash: {damage: 60, falloff: {from: 2, to: 4, least: 0.5}}
    splash_radius: 4
    splash_targets: *foes
  dart: {speed: 18, radius: 0.3, life: 2s, homing: 5, targets: allies, impact: {heal: 60}}

kinds:
  hero: {template: true, rig: figure, movement: {jump: jump}}
  sniper: {extends: hero, abilities: [rifle, pistol]}
  rocketeer: {extends: hero, abilities: [rocket, grenade]}
  medic: {extends: hero, abilities: [beam, dart]}
  guardian: {extends: hero, abilities: [hook, barrier], attributes: {Armour: 100}}
  engineer: {extends: hero, abilities: [turret, mine]}
  duelist: {extends: hero, abilities: [combo, deflect]}
