// For each line of input, runs one frame through the C library, and prints its nanoseconds
// and its count of characters. The arguments are the server's address and pin.
#include <stdio.h>
#include <time.h>

#include "afterblow.h"

int main(int argc, char **argv) {
	AfterblowOptions options = {.version = AFTERBLOW_LAYOUT_VERSION, .address = argv[argc - 2], .pin = argv[argc - 1]};
	AfterblowClient client = afterblow_join(&options, NULL);
	AfterblowInput input = {.forward = 1, .joints = 1};
	while (scanf("%f", &input.yaw) == 1) {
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
