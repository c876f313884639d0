#include <stdio.h>
#include <unistd.h>

#include "afterblow.h"

int main(int argc, char **argv) {
	if (argc != 3) return puts("usage: player ADDRESS PIN"), 2;
	AfterblowError error;
	AfterblowOptions options = {.version = AFTERBLOW_LAYOUT_VERSION, .address = argv[1], .pin = argv[2], .name = "Ann"};
	AfterblowClient client = afterblow_join(&options, &error);
	if (!client) return puts(error.text), 1;

	AfterblowInput input = {.forward = 1, .joints = 1};
	const AfterblowFrame *frame;
	while ((frame = afterblow_frame(client, &input, &error))->state != AFTERBLOW_STATE_ENDED) {
		const AfterblowCharacter *all = afterblow_character_list(frame, frame->characters);
		for (uint32_t i = 0; i < frame->characters.count; i++) printf("%u is at %.1f\n", all[i].id, all[i].position.z);
		usleep(16000);
	}
	puts(afterblow_text(frame, frame->reason));
	afterblow_close(client, NULL);
}
