// Plays the range through the C library. Its arguments come from ./server.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "afterblow.h"

#define REQUIRE(condition) \
	if (!(condition)) { fprintf(stderr, "line %d: %s (%s)\n", __LINE__, #condition, error.text); exit(1); }

enum { FIRE = 1, CRASH = 2 };

static AfterblowError error;
static int frames, shots, seen_hitting, agreed, corrections, pongs;
static struct { uint32_t generation, target; char hitbox[16]; } drawn[256];

static double now(void) {
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return (double)t.tv_sec + (double)t.tv_nsec / 1e9;
}

static void tally(const AfterblowFrame *f, const AfterblowEvent *e) {
	corrections += e->kind == AFTERBLOW_EVENT_MISPREDICTION;
	pongs += e->kind == AFTERBLOW_EVENT_MESSAGE && afterblow_text_is(f, e->detail, "{\"Text\":\"é\"}");
	if (e->kind == AFTERBLOW_EVENT_IMPACT && e->predicted) {
		REQUIRE(shots < 256);
		drawn[shots].generation = e->generation;
		drawn[shots].target = e->target;
		snprintf(drawn[shots++].hitbox, sizeof drawn[0].hitbox, "%s", afterblow_text(f, e->detail));
		seen_hitting += e->target != 0;
	} else if (e->kind == AFTERBLOW_EVENT_IMPACT) {
		for (int i = 0; i < shots; i++) {
			agreed += drawn[i].generation == e->generation && drawn[i].target == e->target && afterblow_text_is(f, e->detail, drawn[i].hitbox);
		}
	}
}

static const AfterblowFrame *step(AfterblowClient client, const AfterblowInput *in) {
	nanosleep(&(struct timespec){0, 7000000}, NULL);
	const AfterblowFrame *f = afterblow_frame(client, in, &error);
	REQUIRE(f != NULL);
	for (uint32_t i = 0; i < f->events.count; i++) tally(f, &afterblow_event_list(f, f->events)[i]);
	return f;
}

// Runs until the client has a character, or has ended.
static const AfterblowFrame *settle(AfterblowClient client, AfterblowInput in, int ends) {
	for (;;) {
		const AfterblowFrame *f = step(client, &in);
		if (f->state == AFTERBLOW_STATE_ENDED || (!ends && f->self)) return f;
	}
}

// Aims at the target's head, and checks that its joints lead there.
static void aim(const AfterblowFrame *f, AfterblowInput *in) {
	const AfterblowCharacter *target = afterblow_character_list(f, f->characters);
	REQUIRE(target->player == 0 && target->joints.count == 2 && target->clips.count == 1 && target->grounded);
	AfterblowVec3 head = afterblow_capsule_list(f, target->hitboxes)[1].a;
	AfterblowQuat lean = afterblow_pose_list(f, target->joints)[0].rotation;
	REQUIRE(fabsf(0.8f + 0.8f * (1 - 2 * lean.z * lean.z) - head.y) < 0.001f);
	float x = head.x - f->eye.x, z = head.z - f->eye.z;
	in->yaw = atan2f(x, z);
	in->pitch = atan2f(head.y - f->eye.y, hypotf(x, z));
	in->seen = f->number;
}

static void check_axes(void) {
	AfterblowVec3 ahead = {sinf(1), 0, cosf(1)}, unity = afterblow_to_unity(ahead), unreal = afterblow_to_unreal(ahead);
	AfterblowQuat turn = {0, sinf(0.5f), 0, cosf(0.5f)};
	REQUIRE(fabsf(atan2f(unity.x, unity.z) * AFTERBLOW_DEGREES - afterblow_yaw_to_unity(1)) < 0.01f);
	REQUIRE(fabsf(atan2f(unreal.y, unreal.x) * AFTERBLOW_DEGREES - afterblow_yaw_to_unreal(1)) < 0.01f);
	REQUIRE(afterblow_rotation_to_unity(turn).y == -turn.y && afterblow_rotation_to_unreal(turn).z == -turn.y);
	REQUIRE(fabsf(afterblow_yaw_from_unreal(afterblow_yaw_to_unreal(1)) - 1) < 1e-5f && fabsf(afterblow_from_unreal(unreal).z - ahead.z) < 1e-5f);
	AfterblowVec3 way = afterblow_direction_to_unreal(ahead), scale = afterblow_scale_to_unreal((AfterblowVec3){1, 2, 3});
	REQUIRE(way.x == ahead.x && way.y == ahead.z && way.z == 0 && scale.x == 1 && scale.y == 3 && scale.z == 2);
	REQUIRE(afterblow_pitch_to_unreal(1) > 57 && afterblow_pitch_to_unity(1) < -57);
}

static void check_lobby(const char *url) {
	AfterblowInput idle = {0};
	AfterblowOptions options = {.version = AFTERBLOW_LAYOUT_VERSION, .lobby = url, .credential = "I am Cy", .mode = "pairs", .party = "k3x", .party_size = 2};
	AfterblowClient cy = afterblow_join(&options, &error);
	options.credential = "forged";
	AfterblowClient forger = afterblow_join(&options, &error);
	REQUIRE(settle(forger, idle, 1)->ending == AFTERBLOW_ENDING_REFUSED && step(cy, &idle)->state == AFTERBLOW_STATE_CONNECTING);
	options.credential = "I am Di";
	AfterblowClient di = afterblow_join(&options, &error);
	REQUIRE(settle(cy, idle, 0)->self && settle(di, idle, 0)->self);
	REQUIRE(afterblow_close(cy, &error) && afterblow_close(di, &error) && afterblow_close(forger, &error));
}

int main(int argc, char **argv) {
	REQUIRE(argc == 6);
	check_axes();
	check_lobby(argv[5]);
	AfterblowOptions options = {.address = argv[1], .pin = argv[2], .websocket = argv[3], .ticket = "forged"};
	AfterblowInput idle = {0}, in = {.joints = 1, .capsules = 1, .clips = 1};
	REQUIRE(!afterblow_join(&options, &error) && !afterblow_join(NULL, NULL) && !afterblow_frame(7, &in, NULL));
	options.version = AFTERBLOW_LAYOUT_VERSION;
	AfterblowClient client = afterblow_join(&options, &error);
	REQUIRE(settle(client, idle, 1)->ending == AFTERBLOW_ENDING_TICKET && afterblow_close(client, &error));

	options.ticket = argv[4];
	client = afterblow_join(&options, &error);
	const AfterblowFrame *f = settle(client, in, 0);
	REQUIRE(f->self && afterblow_send(client, "ping", "{\"Text\": \"é\"}", &error) && !afterblow_send(client, "pong", "{}", NULL));
	for (double began = now(); now() - began < 10 || (agreed < shots && now() - began < 13); frames++) {
		in.held = now() - began < 10 ? FIRE : 0;
		in.strafe = (float)sin(2 * (now() - began));
		f = step(client, &in);
		REQUIRE(f->state == AFTERBLOW_STATE_PLAYING);
		aim(f, &in);
	}
	const char *transport = f->transport == AFTERBLOW_TRANSPORT_QUIC ? "quic" : "websocket";
	printf("{\"frames\":%d,\"shots\":%d,\"shots_seen_hitting\":%d,\"shots_agreed\":%d,\"corrections\":%d,\"transport\":\"%s\"}\n",
		frames, shots, seen_hitting, agreed, corrections, transport);
	REQUIRE(seen_hitting > 20 && agreed == shots && corrections == 0 && pongs == 1 && f->stats.rtt >= 0.1f);
	REQUIRE(*afterblow_field(f, f->player, "tally", "Pings") == 1 && afterblow_text_is(f, afterblow_player_list(f, f->players)->name, "Ann é"));
	REQUIRE(afterblow_text_is(f, afterblow_gauge_list(f, f->gauges)->ability, "rifle"));

	uint32_t self = f->self;
	options.resume = afterblow_text(f, f->resume);
	AfterblowClient second = afterblow_join(&options, &error);
	REQUIRE(settle(second, idle, 0)->self == self && settle(client, idle, 1)->ending == AFTERBLOW_ENDING_REPLACED);
	REQUIRE(settle(second, (AfterblowInput){.pressed = CRASH}, 1)->ending == AFTERBLOW_ENDING_PANICKED);
	REQUIRE(afterblow_close(client, &error) && afterblow_close(second, &error));
	REQUIRE(!afterblow_close(client, NULL) && !afterblow_frame(client, &in, NULL) && !afterblow_send(client, NULL, NULL, NULL));
	return 0;
}
