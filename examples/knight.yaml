# The Knight from Kay Lousberg's KayKit Adventurers pack (CC0). The model is not in this repository. Get
#   addons/kaykit_character_pack_adventures/Characters/gltf/Knight.glb
# from https://github.com/KayKit-Game-Assets/KayKit-Character-Pack-Adventures-1.0 (commit 672074b), and put
# it beside this file, or pass --model to point at your copy. docs/characters.md explains every key.
version: 1
model: Knight.glb
scale: 0.73 # 1.8 m to the top of the helmet
fitted_at: 0.73

states:
  move:
    blend: [strafe, forward]
    samples:
      - {clip: Idle, at: [0, 0]}
      - {clip: Walking_A, at: [0, 0.35]}
      - {clip: Running_A, at: [0, 1]}
      - {clip: Walking_Backwards, at: [0, -1], rate: 1.5}
      - {clip: Running_Strafe_Left, at: [-1, 0]}
      - {clip: Running_Strafe_Right, at: [1, 0]}
  crouch: Sit_Floor_Idle # the pack has no crouch
  air: Jump_Idle
  dead: {clip: Death_A, once: true}

transitions:
  - {to: dead, when: dead}
  - {to: air, when: airborne}
  - {to: crouch, when: crouched}
  - {to: move}

aim:
  joints: [{joint: spine, share: 0.3}, {joint: chest, share: 0.7}]
  except: [dead]

hitboxes:
  head: {from: [0, 0.36, 0.04], to: [0, 0.46, 0.04], radius: 0.41}
  chest: {from: [-0.08, 0.08, 0], to: [0.08, 0.08, 0], radius: 0.22}
  belly: {joint: hips, from: [0, 0.18, 0], to: [0, 0.26, 0], radius: 0.26}
  upperarm.l: {to: lowerarm.l, radius: 0.1}
  upperarm.r: {to: lowerarm.r, radius: 0.1}
  forearm.l: {joint: lowerarm.l, to: wrist.l, radius: 0.09}
  forearm.r: {joint: lowerarm.r, to: wrist.r, radius: 0.09}
  hand.l: {from: [0, 0.06, 0], radius: 0.08}
  hand.r: {from: [0, 0.06, 0], radius: 0.08}
  thigh.l: {joint: upperleg.l, to: lowerleg.l, radius: 0.085}
  thigh.r: {joint: upperleg.r, to: lowerleg.r, radius: 0.085}
  shin.l: {joint: lowerleg.l, to: foot.l, radius: 0.08}
  shin.r: {joint: lowerleg.r, to: foot.r, radius: 0.08}
  foot.l: {to: toes.l, radius: 0.09}
  foot.r: {to: toes.r, radius: 0.09}

sockets:
  weapon: {joint: handslot.r, from: [0, 0.1, 0], to: [0, 1.36, 0], radius: 0.1} # the mesh 2H_Sword

montages:
  combo:
    blend_in: 0.05
    sections:
      light1:
        clip: 1H_Melee_Attack_Slice_Diagonal
        rate: 1.6
        notifies: {hit: 0.32, hit_end: 0.5, window: 0.55}
      light2:
        clip: 1H_Melee_Attack_Slice_Horizontal
        rate: 1.6
        notifies: {hit: 0.18, hit_end: 0.38, window: 0.5}
      light3:
        clip: 1H_Melee_Attack_Stab
        end: 1.3
        rate: 1.8
        notifies: {hit: 0.33, hit_end: 0.6, window: 0.7}
      heavy:
        clip: 2H_Melee_Attack_Chop
        rate: 1.7
        notifies: {hit: 0.68, hit_end: 0.98, window: 1.1}
  heal:
    mask: [spine]
    sections: {heal: Use_Item}
  throw:
    mask: [spine]
    sections:
      throw: {clip: Throw, rate: 2}
