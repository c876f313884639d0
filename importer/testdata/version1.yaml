# Every key of version 1. Each later release must read this file as it stands.
version: 1
model: dummy.gltf
scale: 0.01
facing: 0
offset: [0, 0.05, 0]
root: Root
params: [fatigue]
flags: [waving]
clips:
  level: {index: 5}
  up: {index: 6}

states:
  move:
    blend: [strafe, forward]
    samples:
      - {clip: Idle, at: [0, 0]}
      - {clip: Run, at: [0, 1]}
      - {clip: Run, at: [0, -1], rate: -1}
      - {clip: Run, at: [1, 0]}
  crouch: Crouch
  tired:
    blend: fatigue
    samples:
      - {clip: Idle, at: 0}
      - {clip: Crouch, at: 1}
  dead: {clip: Death, once: true, rate: 2}

transitions:
  - {to: dead, when: dead, fade: 0}
  - {from: dead, to: move, when: finished and not dead}
  - {from: [move, crouch, tired], to: crouch, when: crouched}
  - {from: [move, tired], to: tired, when: fatigue > 0.5 and forward < 0.1}
  - {from: [crouch, tired], to: move}

layers:
  wave: {clip: {index: 7}, mask: LeftArm, when: waving, fade: 0.1}

aim:
  joints: [{joint: Chest, share: 0.5}]
  poses: [{clip: level, pitch: 0}, {clip: up, pitch: 80}]
  except: [dead]

hitboxes:
  head: {joint: Head, from: [0, 0.1, 0], radius: 0.12}
  Chest: {to: Head, radius: 0.2}
  leg.l: {joint: LeftUpLeg, to: {index: 10}, radius: 0.1}
  crown: {joint: {index: 12}, radius: 0.01}

sockets:
  weapon: {joint: RightHand, to: [-0.8, 0, 0], radius: 0.05}

montages:
  combo:
    blend_in: 0
    blend_out: 0.2
    sections:
      lunge:
        clip: Attack
        start: 0.25
        end: 0.75
        rate: 0.5
        root_motion: true
        notifies: {hit_end: 0.6, hit: 0.4, step: [0.25, 0.75]}
  salute:
    mask: [LeftArm]
    sections: {salute: {index: 7}}
