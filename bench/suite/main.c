// The benchmark's command line.
#include "commands.h"
#include "report/report.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    const char *command = argc > 1 ? argv[1] : "";
    if (strcmp(command, "run") == 0 && argc == 4)
        return measure_trials(select_trials(TO_TIME, argv[3]), argv[2]);
    if (strcmp(command, "list") == 0 && argc == 3) return list_trials(select_trials(TO_TIME, argv[2]));
    if (strcmp(command, "report") == 0 && argc >= 4) return report(argv[2], argv + 3, argc - 3);
    fputs("usage: suite run RESULTS.tsv PATTERN\n"
          "       suite list PATTERN\n"
          "       suite report CHART.svg RESULTS.tsv...\n",
          stderr);
    return 2;
}
