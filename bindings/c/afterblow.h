// The client of a game that is built on Afterblow. docs/clients.md is its manual.
//
// Any thread may call any function. A frame is good until the next call for its client, so
// leave each client's frames to one thread. The library cannot be unloaded.
#ifndef AFTERBLOW_H
#define AFTERBLOW_H

#include <stddef.h>
#include <string.h>

#include "afterblow_layout.h"

#ifdef __cplusplus
extern "C" {
#endif

// Names a client. Zero is none, and none is ever used twice.
typedef uint32_t AfterblowClient;

// Why a call failed, in UTF-8. Any function may be given NULL in its place.
typedef struct { char text[1024]; } AfterblowError;

// Says what to join. It needs a lobby, or else an address, a websocket or both, and the rest may be NULL.
typedef struct {
	// Must be AFTERBLOW_LAYOUT_VERSION.
	uint32_t version;
	// The UDP "host:port", and its certificate's pin.
	const char *address, *pin;
	// The URL to fall back to.
	const char *websocket;
	// The player's name and ticket, or an earlier frame's resume in place of those.
	const char *name, *ticket, *resume;
	// Handed to the game's own loader.
	const void *data;
	size_t data_size;
	// Asks an open server to watch. Elsewhere the ticket says.
	uint32_t spectate;
	// A lobby's URL, in place of a server and a ticket, and what tells it who the player is.
	const char *lobby, *credential;
	// What to ask it for. Players who give the same party code play on one team, once party_size have asked.
	const char *mode, *party;
	uint32_t party_size;
} AfterblowOptions;

#ifndef AFTERBLOW_BUILDING

// Starts to connect, and returns at once. Returns zero if it fails.
AfterblowClient afterblow_join(const AfterblowOptions *options, AfterblowError *error);

// Runs the client with some input, and returns what to draw. It never waits for the network.
// A client that has ended, even by a panic, says so in its frames. NULL is for a bad argument.
const AfterblowFrame *afterblow_frame(AfterblowClient client, const AfterblowInput *input, AfterblowError *error);

// Sends one of the game's messages, as JSON. Returns zero if it fails.
int afterblow_send(AfterblowClient client, const char *name, const char *json, AfterblowError *error);

// Leaves the match, and frees the last frame. It waits up to a second for the server to hear.
// Returns zero if there is no such client.
int afterblow_close(AfterblowClient client, AfterblowError *error);

#endif

static inline int afterblow_text_is(const AfterblowFrame *frame, AfterblowText text, const char *wanted) {
	return strcmp(afterblow_text(frame, text), wanted) == 0;
}

// Returns one of a character's attributes or of a component's fields, or NULL.
static inline const double *afterblow_value(const AfterblowFrame *frame, AfterblowValueList values, const char *name) {
	const AfterblowValue *all = afterblow_value_list(frame, values);
	for (uint32_t i = 0; i < values.count; i++) {
		if (afterblow_text_is(frame, all[i].name, name)) return &all[i].value;
	}
	return NULL;
}

// Returns a field of one of the game's components, or NULL.
static inline const double *afterblow_field(const AfterblowFrame *frame, uint32_t entity, const char *component, const char *field) {
	const AfterblowEntity *entities = afterblow_entity_list(frame, frame->entities);
	for (uint32_t i = 0; i < frame->entities.count; i++) {
		const AfterblowComponent *all = afterblow_component_list(frame, entities[i].components);
		for (uint32_t j = 0; entities[i].id == entity && j < entities[i].components.count; j++) {
			if (afterblow_text_is(frame, all[j].name, component)) return afterblow_value(frame, all[j].fields, field);
		}
	}
	return NULL;
}

// Unity's axes are ours with X reversed, and Unreal's have Y and Z exchanged, in centimetres.
// Their angles are in degrees. Godot's and three.js's axes are ours. Unity keeps a scale as it is.

#define AFTERBLOW_DEGREES 57.29577951f

static inline AfterblowVec3 afterblow_to_unity(AfterblowVec3 v) { AfterblowVec3 out = {-v.x, v.y, v.z}; return out; }
static inline AfterblowVec3 afterblow_from_unity(AfterblowVec3 v) { return afterblow_to_unity(v); }
static inline AfterblowQuat afterblow_rotation_to_unity(AfterblowQuat q) { AfterblowQuat out = {q.x, -q.y, -q.z, q.w}; return out; }
static inline float afterblow_yaw_to_unity(float yaw) { return -yaw * AFTERBLOW_DEGREES; }
static inline float afterblow_pitch_to_unity(float pitch) { return -pitch * AFTERBLOW_DEGREES; }
static inline float afterblow_yaw_from_unity(float yaw) { return -yaw / AFTERBLOW_DEGREES; }

// For a point, an offset or a velocity.
static inline AfterblowVec3 afterblow_to_unreal(AfterblowVec3 v) { AfterblowVec3 out = {100 * v.x, 100 * v.z, 100 * v.y}; return out; }
static inline AfterblowVec3 afterblow_from_unreal(AfterblowVec3 v) { AfterblowVec3 out = {v.x / 100, v.z / 100, v.y / 100}; return out; }
// For a direction or a normal, either way. It keeps the length.
static inline AfterblowVec3 afterblow_direction_to_unreal(AfterblowVec3 v) { AfterblowVec3 out = {v.x, v.z, v.y}; return out; }
static inline AfterblowVec3 afterblow_scale_to_unreal(AfterblowVec3 v) { return afterblow_direction_to_unreal(v); }
static inline AfterblowQuat afterblow_rotation_to_unreal(AfterblowQuat q) { AfterblowQuat out = {-q.x, -q.z, -q.y, q.w}; return out; }
// For an actor or a camera that faces its own +X.
static inline float afterblow_yaw_to_unreal(float yaw) { return 90 - yaw * AFTERBLOW_DEGREES; }
static inline float afterblow_yaw_from_unreal(float yaw) { return (90 - yaw) / AFTERBLOW_DEGREES; }
static inline float afterblow_pitch_to_unreal(float pitch) { return pitch * AFTERBLOW_DEGREES; }

#ifdef __cplusplus
}
#endif

#endif
