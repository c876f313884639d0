# This stands for what users have on their disks, and is never changed.
version: 1
effects:
  burn: {duration: 1s, max_stacks: 0}
projectiles:
  ball: {speed: 10, bounce: 0.5, bounces: 0, life: 0s, fuse: 0, targets: [], splash_targets: []}
abilities:
  gun:
    button: fire
    cooldown: {time: 1s, charges: 0}
    do:
      shot:
        range: 0
        pellets: 0
        then: {chain: {range: 5, jumps: 0}}
  beam: {button: alt, hold: true, timeout: 0, channel: 1s, pulse: 0}
kinds:
  scout: {movement: {radius: 0, height: 0, crouch_height: 0}}
