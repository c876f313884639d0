// Code generated from bindings/internal/layout. DO NOT EDIT.
#ifndef AFTERBLOW_LAYOUT_H
#define AFTERBLOW_LAYOUT_H

#include <stdint.h>

#define AFTERBLOW_LAYOUT_VERSION 3

typedef struct AfterblowFrame AfterblowFrame;

// UTF-8 within a frame. A zero byte follows it.
typedef struct { uint32_t offset, length; } AfterblowText;

static inline const char *afterblow_text(const AfterblowFrame *frame, AfterblowText text) {
	return text.length ? (const char *)frame + text.offset : "";
}

// Declares a type of list within a frame, and the function that finds its first item.
#define AFTERBLOW_LIST(List, Item, function) \
	typedef struct { uint32_t offset, count; } List; \
	static inline const Item *function(const AfterblowFrame *frame, List list) { \
		return (const Item *)(const void *)((const char *)frame + list.offset); \
	}

// State is how far a client has come.
typedef uint32_t AfterblowState;
enum {
	AFTERBLOW_STATE_CONNECTING,
	AFTERBLOW_STATE_PLAYING,
	AFTERBLOW_STATE_ENDED,
};

// Ending is why a client has ended. After TimedOut, a new one may resume the seat.
typedef uint32_t AfterblowEnding;
enum {
	AFTERBLOW_ENDING_NONE,
	AFTERBLOW_ENDING_UNREACHABLE,
	AFTERBLOW_ENDING_CLOSED,
	AFTERBLOW_ENDING_FULL,
	AFTERBLOW_ENDING_TICKET,
	AFTERBLOW_ENDING_PROTOCOL,
	AFTERBLOW_ENDING_RULES,
	AFTERBLOW_ENDING_NO_MATCH,
	AFTERBLOW_ENDING_KICKED,
	AFTERBLOW_ENDING_SHUTTING_DOWN,
	AFTERBLOW_ENDING_MATCH_ENDED,
	AFTERBLOW_ENDING_MATCH_CRASHED,
	AFTERBLOW_ENDING_REPLACED,
	AFTERBLOW_ENDING_TIMED_OUT,
	AFTERBLOW_ENDING_VIOLATION,
	AFTERBLOW_ENDING_PANICKED,
	// Exited is for a client whose child process has died or hung. A new one may resume the seat.
	AFTERBLOW_ENDING_EXITED,
	// Refused is a lobby's refusal of the credential, the mode or the party.
	AFTERBLOW_ENDING_REFUSED,
};

// Transport is what a client is connected by.
typedef uint32_t AfterblowTransport;
enum {
	AFTERBLOW_TRANSPORT_NONE,
	AFTERBLOW_TRANSPORT_QUIC,
	AFTERBLOW_TRANSPORT_WEB_TRANSPORT,
	AFTERBLOW_TRANSPORT_WEB_SOCKET,
};

// Stance is how a character holds itself.
typedef uint32_t AfterblowStance;
enum {
	AFTERBLOW_STANCE_STANDING,
	AFTERBLOW_STANCE_CROUCHING,
	AFTERBLOW_STANCE_DOWN,
};

// EventKind says which of an Event's fields are set.
typedef uint32_t AfterblowEventKind;
enum {
	// Cue has Name, Source, Generation, Index and Point. Detail is "started", "confirmed" or "cancelled".
	AFTERBLOW_EVENT_CUE,
	// Impact has its cause in Name, its hitbox in Detail, and all of the fields from Source on.
	AFTERBLOW_EVENT_IMPACT,
	// Refusal has the ability in Name and the reason in Detail. It is Predicted if it was never sent.
	AFTERBLOW_EVENT_REFUSAL,
	// Message has its declared Name, and its JSON in Detail.
	AFTERBLOW_EVENT_MESSAGE,
	// Roster has the player in Source and Name. Detail is "joined", "left", "dropped", "resumed" or "team".
	AFTERBLOW_EVENT_ROSTER,
	// TagGained has the character in Source, and the tag in Name.
	AFTERBLOW_EVENT_TAG_GAINED,
	AFTERBLOW_EVENT_TAG_LOST,
	// Entered has the entity in Source.
	AFTERBLOW_EVENT_ENTERED,
	AFTERBLOW_EVENT_LEFT,
	// Teleport has in Amount the yaw that the server would have the player take.
	AFTERBLOW_EVENT_TELEPORT,
	// Retune has the revision in Index.
	AFTERBLOW_EVENT_RETUNE,
	// Misprediction is described in Detail. Name is "stall" if a stall explains it.
	AFTERBLOW_EVENT_MISPREDICTION,
};

// Attack is what sort of thing made an impact.
typedef uint32_t AfterblowAttack;
enum {
	AFTERBLOW_ATTACK_SHOT,
	AFTERBLOW_ATTACK_SWING,
	AFTERBLOW_ATTACK_BURST,
	AFTERBLOW_ATTACK_PROJECTILE,
	AFTERBLOW_ATTACK_EFFECT,
	AFTERBLOW_ATTACK_OTHER,
};

// Vec3 is in metres. Y is up, a yaw of zero faces along Z, and the axes are right-handed.
typedef struct {
	float x;
	float y;
	float z;
} AfterblowVec3;
typedef char afterblow_vec3_size[sizeof(AfterblowVec3) == 12 ? 1 : -1];

// ThirdPerson is a camera on a boom. Shots still start at the character's eye.
typedef struct {
	// Back, Right and Up are the metres from the eye to the camera, along the camera's own axes.
	float back;
	float right;
	float up;
	// Radius is how far the camera stays from walls. Zero is 0.2 m.
	float radius;
	// PassAllies and PassEnemies let the crosshair through those characters, for a weapon that passes them.
	uint32_t pass_allies;
	uint32_t pass_enemies;
} AfterblowThirdPerson;
typedef char afterblow_third_person_size[sizeof(AfterblowThirdPerson) == 24 ? 1 : -1];

// Input is what the player asks for. All zeros is to stand still.
typedef struct {
	// Forward and Strafe run from -1 to 1. Strafe is to the right.
	float forward;
	float strafe;
	// Yaw and Pitch are in radians. Pitch is positive upward.
	float yaw;
	float pitch;
	// Target is a point in the world, for abilities that are aimed at one.
	AfterblowVec3 target;
	// Held has a bit for each button that is down, and Pressed for each that went down since the last frame.
	uint32_t held;
	uint32_t pressed;
	// Axes are the game's own.
	float axes[8];
	// Seen is the Number of the frame that was on the screen, which is one of the last 16. Zero is the last.
	uint32_t seen;
	// Joints, Capsules and Clips ask for those lists of each character, which cost a pose each.
	uint32_t joints;
	uint32_t capsules;
	uint32_t clips;
	// Follow is the player or the character that a spectator watches. Zero flies free.
	uint32_t follow;
	// Cam asks for any kill-cam or followed teammate in place of the live match, and Skip ends that.
	uint32_t cam;
	uint32_t skip;
	// ThirdPerson, unless it is all zeros, makes Yaw and Pitch those of a camera behind the character. The character then aims at what the crosshair is on in the last frame, and that point replaces Target.
	AfterblowThirdPerson third_person;
} AfterblowInput;
typedef char afterblow_input_size[sizeof(AfterblowInput) == 120 ? 1 : -1];

// Quat is a rotation.
typedef struct {
	float x;
	float y;
	float z;
	float w;
} AfterblowQuat;
typedef char afterblow_quat_size[sizeof(AfterblowQuat) == 16 ? 1 : -1];

// Pose is a joint in its parent's space.
typedef struct {
	AfterblowVec3 translation;
	AfterblowQuat rotation;
	AfterblowVec3 scale;
} AfterblowPose;
typedef char afterblow_pose_size[sizeof(AfterblowPose) == 40 ? 1 : -1];

// Joint is a bone. A rig from a glTF file has one for each of its nodes, in their order.
typedef struct {
	AfterblowText name;
	// Parent is an index, or -1.
	int32_t parent;
	AfterblowPose rest;
} AfterblowJoint;
typedef char afterblow_joint_size[sizeof(AfterblowJoint) == 52 ? 1 : -1];

// Capsule is all that lies within Radius of the line from A to B.
typedef struct {
	AfterblowVec3 a;
	AfterblowVec3 b;
	float radius;
} AfterblowCapsule;
typedef char afterblow_capsule_size[sizeof(AfterblowCapsule) == 28 ? 1 : -1];

// Shape is a capsule in a joint's space.
typedef struct {
	AfterblowText name;
	uint32_t joint;
	AfterblowCapsule capsule;
} AfterblowShape;
typedef char afterblow_shape_size[sizeof(AfterblowShape) == 40 ? 1 : -1];

AFTERBLOW_LIST(AfterblowJointList, AfterblowJoint, afterblow_joint_list)

AFTERBLOW_LIST(AfterblowShapeList, AfterblowShape, afterblow_shape_list)

// Kind is one sort of character. With no rig it has no joints, and is one capsule.
typedef struct {
	AfterblowText name;
	// Model is the space in which the joints with no parent lie.
	AfterblowPose model;
	AfterblowJointList joints;
	AfterblowShapeList hitboxes;
	AfterblowShapeList sockets;
} AfterblowKind;
typedef char afterblow_kind_size[sizeof(AfterblowKind) == 72 ? 1 : -1];

AFTERBLOW_LIST(AfterblowVec3List, AfterblowVec3, afterblow_vec3_list)

AFTERBLOW_LIST(AfterblowUint32List, uint32_t, afterblow_uint32_list)

// Mesh has three Indices for each triangle, anticlockwise as seen from its front.
typedef struct {
	AfterblowVec3List vertices;
	AfterblowUint32List indices;
} AfterblowMesh;
typedef char afterblow_mesh_size[sizeof(AfterblowMesh) == 16 ? 1 : -1];

// Level is a place to play in.
typedef struct {
	AfterblowText name;
	// Static is the part that never moves, if that is a mesh.
	AfterblowMesh static_mesh;
} AfterblowLevel;
typedef char afterblow_level_size[sizeof(AfterblowLevel) == 24 ? 1 : -1];

// Camera is where a third-person camera is, and what its crosshair is on.
typedef struct {
	// Position is where to draw from, looking along the input's Yaw and Pitch, or those of the Watched character.
	AfterblowVec3 position;
	// Point is what the crosshair is on, or is a kilometre away. Target is the character there, or zero.
	AfterblowVec3 point;
	uint32_t target;
	// Covered is true if the camera sees Point, but something would stop a shot from the eye to there.
	uint32_t covered;
} AfterblowCamera;
typedef char afterblow_camera_size[sizeof(AfterblowCamera) == 32 ? 1 : -1];

// Value is a named number. A bool is zero or one, and an integer is exact up to 2^53.
typedef struct {
	AfterblowText name;
	double value;
} AfterblowValue;
typedef char afterblow_value_size[sizeof(AfterblowValue) == 16 ? 1 : -1];

// Clip is one that shows in a pose, for an engine that plays the clips itself.
typedef struct {
	AfterblowText name;
	// Weight is how far the blend of those before it moves towards it.
	float seconds;
	float weight;
	// Masked is true if it moves only some joints.
	uint32_t masked;
	// Additive is true if Weight is instead how much of it is added, less the first frame of its layer.
	uint32_t additive;
} AfterblowClip;
typedef char afterblow_clip_size[sizeof(AfterblowClip) == 24 ? 1 : -1];

AFTERBLOW_LIST(AfterblowTextList, AfterblowText, afterblow_text_list)

AFTERBLOW_LIST(AfterblowValueList, AfterblowValue, afterblow_value_list)

AFTERBLOW_LIST(AfterblowPoseList, AfterblowPose, afterblow_pose_list)

AFTERBLOW_LIST(AfterblowCapsuleList, AfterblowCapsule, afterblow_capsule_list)

AFTERBLOW_LIST(AfterblowClipList, AfterblowClip, afterblow_clip_list)

// Character is one as it is drawn, and so as it is hit.
typedef struct {
	// Player owns it, and is zero for a monster.
	uint32_t id;
	uint32_t player;
	uint32_t team;
	// Kind is an index in the frame's Kinds.
	uint32_t kind;
	// Position is that of its feet. Velocity leaves out that of its Base.
	AfterblowVec3 position;
	AfterblowVec3 velocity;
	float yaw;
	float pitch;
	AfterblowStance stance;
	uint32_t grounded;
	// Base is what it stands on or, if it is Attached, what carries it.
	uint32_t base;
	uint32_t attached;
	// State is that of its graph. Montage and Section are what it is playing, if anything.
	AfterblowText state;
	AfterblowText montage;
	AfterblowText section;
	// SectionTime is in seconds.
	float section_time;
	// Tags includes their parents.
	AfterblowTextList tags;
	AfterblowValueList attributes;
	// Joints are in the order of its kind's.
	AfterblowPoseList joints;
	// Hitboxes and Sockets are in the world, in the order of its kind's.
	AfterblowCapsuleList hitboxes;
	AfterblowCapsuleList sockets;
	// Clips are in the order in which they are blended.
	AfterblowClipList clips;
} AfterblowCharacter;
typedef char afterblow_character_size[sizeof(AfterblowCharacter) == 140 ? 1 : -1];

// Body is a part of the level that can move. Its shape is its Mesh, or else a box grown by Radius.
typedef struct {
	// ID is zero for one that is Predicted: placed by the own character, and not yet confirmed.
	uint32_t id;
	uint32_t team;
	AfterblowText name;
	AfterblowVec3 position;
	AfterblowQuat rotation;
	AfterblowVec3 half_size;
	float radius;
	float health;
	AfterblowMesh mesh;
	uint32_t off;
	uint32_t predicted;
	// Node is the index of the glTF node that it was read from, or -1.
	int32_t node;
} AfterblowBody;
typedef char afterblow_body_size[sizeof(AfterblowBody) == 92 ? 1 : -1];

// Projectile is one in flight. Shooter, Generation and Index together name it.
typedef struct {
	AfterblowText name;
	uint32_t shooter;
	uint32_t generation;
	uint32_t index;
	AfterblowVec3 position;
	AfterblowVec3 velocity;
	// Deflector is the last character to deflect it, or zero.
	uint32_t deflector;
} AfterblowProjectile;
typedef char afterblow_projectile_size[sizeof(AfterblowProjectile) == 48 ? 1 : -1];

// Player is one line of the roster.
typedef struct {
	// Character is zero while this client cannot see it.
	uint32_t id;
	uint32_t team;
	uint32_t character;
	// Name is another player's text. Show it as text.
	AfterblowText name;
	// Active is false for one who has dropped, and may still resume.
	uint32_t active;
} AfterblowPlayer;
typedef char afterblow_player_size[sizeof(AfterblowPlayer) == 24 ? 1 : -1];

// Component has a Value for each scalar, with a name such as "Aim.X" or "Slots[2]".
typedef struct {
	AfterblowText name;
	AfterblowValueList fields;
} AfterblowComponent;
typedef char afterblow_component_size[sizeof(AfterblowComponent) == 16 ? 1 : -1];

AFTERBLOW_LIST(AfterblowComponentList, AfterblowComponent, afterblow_component_list)

// Entity is a thing with components of the game's own.
typedef struct {
	uint32_t id;
	uint32_t owner;
	uint32_t team;
	uint32_t parent;
	// Name is that of the level's node or the prop that it was made from.
	AfterblowText name;
	AfterblowVec3 position;
	float yaw;
	AfterblowComponentList components;
	// Node is the index of the glTF node that it was read from, or -1.
	int32_t node;
} AfterblowEntity;
typedef char afterblow_entity_size[sizeof(AfterblowEntity) == 52 ? 1 : -1];

// Event is one thing that happened. Later releases may add kinds.
typedef struct {
	AfterblowEventKind kind;
	uint32_t tick;
	AfterblowText name;
	AfterblowText detail;
	uint32_t source;
	uint32_t generation;
	uint32_t index;
	AfterblowVec3 point;
	AfterblowAttack attack;
	// Target and Body are zero for a miss.
	uint32_t target;
	uint32_t body;
	// Origin is set for the client's own test, and for an attack that did not start at its source's eye.
	AfterblowVec3 origin;
	float amount;
	float healed;
	uint32_t blocked;
	uint32_t killed;
	uint32_t predicted;
	// Guarded, Parried and GuardBroken say what the target's guard made of an impact.
	uint32_t guarded;
	uint32_t parried;
	uint32_t guard_broken;
} AfterblowEvent;
typedef char afterblow_event_size[sizeof(AfterblowEvent) == 104 ? 1 : -1];

// Gauge is an ability that the character has.
typedef struct {
	AfterblowText ability;
	// Charges is how many uses are ready.
	uint32_t charges;
	// Remaining is the seconds until the next is, at a Rate of one, and Fraction is that as a share.
	float remaining;
	float fraction;
	float rate;
	// Refusal is why a press would be refused now, or empty.
	AfterblowText refusal;
} AfterblowGauge;
typedef char afterblow_gauge_size[sizeof(AfterblowGauge) == 32 ? 1 : -1];

// Effect is a lasting one.
typedef struct {
	AfterblowText name;
	uint32_t stacks;
	// Left is in seconds, and below zero for one that is endless.
	float left;
} AfterblowEffect;
typedef char afterblow_effect_size[sizeof(AfterblowEffect) == 16 ? 1 : -1];

// Slot is a place for an ability, which is empty if it holds none.
typedef struct {
	AfterblowText name;
	AfterblowText ability;
} AfterblowSlot;
typedef char afterblow_slot_size[sizeof(AfterblowSlot) == 16 ? 1 : -1];

// Cast is the newest running ability that is not a combo. Ability is empty for none.
typedef struct {
	AfterblowText ability;
	uint32_t channelling;
	float elapsed;
	float progress;
} AfterblowCast;
typedef char afterblow_cast_size[sizeof(AfterblowCast) == 20 ? 1 : -1];

// Combo is the step of a running combo. Ability is empty for none.
typedef struct {
	AfterblowText ability;
	AfterblowText section;
	uint32_t length;
	// Progress, Opens and Closes are shares of the section's length.
	float progress;
	float opens;
	float closes;
	uint32_t buffered;
	uint32_t hit;
} AfterblowCombo;
typedef char afterblow_combo_size[sizeof(AfterblowCombo) == 40 ? 1 : -1];

// Stats describes the link and the prediction. Times are in seconds, and counts wrap.
typedef struct {
	float rtt;
	float delay;
	float send_wait;
	float server_wait;
	float draw_wait;
	uint32_t packets_sent;
	uint32_t packets_lost;
	uint32_t bytes_sent;
	uint32_t bytes_received;
	uint32_t snapshots;
	uint32_t corrections;
	uint32_t resyncs;
	uint32_t buffered;
	uint32_t lag;
	// BeyondCap is by how much the view is older than the server will rewind. Above zero, hits are denied: tell the player.
	float beyond_cap;
} AfterblowStats;
typedef char afterblow_stats_size[sizeof(AfterblowStats) == 60 ? 1 : -1];

AFTERBLOW_LIST(AfterblowKindList, AfterblowKind, afterblow_kind_list)

AFTERBLOW_LIST(AfterblowLevelList, AfterblowLevel, afterblow_level_list)

AFTERBLOW_LIST(AfterblowCharacterList, AfterblowCharacter, afterblow_character_list)

AFTERBLOW_LIST(AfterblowBodyList, AfterblowBody, afterblow_body_list)

AFTERBLOW_LIST(AfterblowProjectileList, AfterblowProjectile, afterblow_projectile_list)

AFTERBLOW_LIST(AfterblowPlayerList, AfterblowPlayer, afterblow_player_list)

AFTERBLOW_LIST(AfterblowEntityList, AfterblowEntity, afterblow_entity_list)

AFTERBLOW_LIST(AfterblowEventList, AfterblowEvent, afterblow_event_list)

AFTERBLOW_LIST(AfterblowGaugeList, AfterblowGauge, afterblow_gauge_list)

AFTERBLOW_LIST(AfterblowEffectList, AfterblowEffect, afterblow_effect_list)

AFTERBLOW_LIST(AfterblowSlotList, AfterblowSlot, afterblow_slot_list)

// Frame is what to draw.
struct AfterblowFrame {
	// Size is that of the whole buffer. Its bytes from the end of this struct up to Fixed never change.
	uint32_t size;
	uint32_t fixed;
	// Number counts the frames from one.
	uint32_t number;
	AfterblowState state;
	AfterblowEnding ending;
	// Reason puts the Ending in words, which may be the server's. Show it as text.
	AfterblowText reason;
	AfterblowTransport transport;
	// Fallback is what was wrong with the first choice of transport, if it fell back.
	AfterblowText fallback;
	// Resume lets a new client take this one's seat.
	AfterblowText resume;
	// Kinds and Levels are the game's, and are there from the first frame.
	AfterblowKindList kinds;
	AfterblowLevelList levels;
	// Tick and Fraction are the moment that is drawn.
	uint32_t tick;
	float fraction;
	// Player is this client's, and Self its character, or zero.
	uint32_t player;
	uint32_t self;
	// Watched is the character whose view a spectator or a cam has, or zero. Player, Self and Eye are then that one's.
	uint32_t watched;
	// Cam is true if the frame is a cam's, and Past if it is a kill-cam's or a replay's.
	uint32_t spectator;
	uint32_t cam;
	uint32_t past;
	// Eye is where to put a first-person camera.
	AfterblowVec3 eye;
	// Camera is set if the input has a ThirdPerson.
	AfterblowCamera camera;
	// Turned is by how much the own character's base has turned since the last frame.
	float turned;
	// Level is an index in Levels.
	uint32_t level;
	// Match is the match's entity, and Phase means what the game says it does.
	uint32_t match;
	uint32_t phase;
	// Elapsed and PhaseElapsed are in seconds.
	float elapsed;
	float phase_elapsed;
	AfterblowCharacterList characters;
	AfterblowBodyList bodies;
	AfterblowProjectileList projectiles;
	AfterblowPlayerList players;
	// Entities are those with a trigger, or with any of the game's own components.
	AfterblowEntityList entities;
	// Events are those since the last frame.
	AfterblowEventList events;
	// CamEvents are the cam's. Events are always those of the live match.
	AfterblowEventList cam_events;
	// Gauges, Effects, Slots, Cast and Combo are the own character's.
	AfterblowGaugeList gauges;
	AfterblowEffectList effects;
	AfterblowSlotList slots;
	AfterblowCast cast;
	AfterblowCombo combo;
	AfterblowStats stats;
};
typedef char afterblow_frame_size[sizeof(AfterblowFrame) == 364 ? 1 : -1];

#endif
