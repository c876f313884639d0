// For each line of input, runs one frame through the C library, and prints its nanoseconds
// and its count of characters. The arguments, if any, are the gunfight's address and pin.
// features_live.go describes the lines.
#include <stdio.h>
#include <time.h>

#include "afterblow.h"

int main(int argc, char **argv) {
	AfterblowOptions options = {.version = AFTERBLOW_LAYOUT_VERSION};
	if (argc == 3) options.address = argv[1], options.pin = argv[2];
	AfterblowClient client = argc == 3 ? afterblow_join(&options, NULL) : 0;
	AfterblowInput input = {.forward = 1, .joints = 1, .cam = 1};
	char line[1024], address[256], pin[256], data[256];
	while (fgets(line, sizeof line, stdin)) {
		if (sscanf(line, "join %255s %255s %*s %255s %u", address, pin, data, &options.spectate) == 4) {
			afterblow_close(client, NULL);
			options.address = address, options.pin = pin, options.data = data, options.data_size = strlen(data);
			client = afterblow_join(&options, NULL), input.held = 1;
		}
		sscanf(line, "%f", &input.yaw);
		struct timespec before, after;
		clock_gettime(CLOCK_MONOTONIC, &before);
		const AfterblowFrame *frame = afterblow_frame(client, &input, NULL);
		clock_gettime(CLOCK_MONOTONIC, &after);
		printf("{\"Took\": %ld, \"Characters\": %u}\n",
		       (after.tv_sec - before.tv_sec) * 1000000000 + after.tv_nsec - before.tv_nsec, frame->characters.count);
		fflush(stdout);
	}
	afterblow_close(client, NULL);
}
