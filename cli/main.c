#include "command.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

outcome print_help(void) {
    puts("Usage: cladist devices\n"
         "       cladist tsp FILE [options]\n"
         "       cladist run PROBLEM.json [options]\n"
         "\n"
         "devices lists the OpenCL devices. tsp finds a short closed tour through the cities of\n"
         "a TSPLIB file, or of a .csv or .tsv file with x,y or latitude,longitude columns.\n"
         "run searches the problem that a JSON file describes, such as\n"
         "  {\"version\": 1, \"objective\": \"cost.cl\", \"direction\": \"minimize\",\n"
         "   \"variables\": {\"x\": {\"type\": \"real\", \"low\": 0, \"high\": 1}}}\n"
         "where cost.cl holds\n"
         "  cld_real objective(cld_candidate c, cld_env env) { return cos(5 * c->x); }\n"
         "\n"
         "Limits (the first one met ends the search; with none it ends when it stalls):\n"
         "  --time S              seconds, not counting compilation\n"
         "  --generations N       generations\n"
         "  --evaluations N       candidates scored\n"
         "  --target V            a length or value that is good enough\n"
         "  --patience N          generations without a new best\n"
         "Search:\n"
         "  --seed N              repeats a search exactly; random by default\n"
         "  --population N        candidates on each island\n"
         "  --islands N           populations on each device\n"
         "  --algorithm NAME      tsp: auto, eax (edge assembly), aco (ant colony), ga (memetic)\n"
         "                        run: auto, de, cmaes, pso, anneal, ga, nsga2, nsga3\n"
         "  --device D            gpu, cpu, an index, or part of a name\n"
         "Output:\n"
         "  --json                print the result as one JSON object\n"
         "  --log OUT.csv         add rows as the search goes\n"
         "  --report OUT.html     keep a page up to date that shows the search\n"
         "  --tour OUT.tour       tsp: write the tour in TSPLIB's format\n"
         "  --plot OUT.svg        tsp: draw the tour\n"
         "Long runs:\n"
         "  --checkpoint FILE     save the search there, and resume it if the file exists\n"
         "  --checkpoint-every S  seconds between saves; 30 by default\n"
         "Several devices (mpirun -n 4 cladist ...):\n"
         "  --migration-every N   generations between migrations\n"
         "  --migrants N          candidates that a rank sends each time\n"
         "  --topology ring|all   to the next rank, or to all the others\n"
         "  --async               no rank waits for another; a seed then repeats nothing\n"
         "\n"
         "  --help, --version\n"
         "\n"
         "Ctrl-C or SIGTERM ends the search, saves it and prints the best so far.");
    return DONE;
}

static outcome dispatch(int argc, char **argv) {
    REQUIRE(argc > 0, BAD_INPUT, "name a command: devices, tsp or run; see cladist --help");
    if (strcmp(argv[0], "devices") == 0)
        return devices_command(argc, argv);
    if (strcmp(argv[0], "tsp") == 0)
        return tsp_command(argc, argv);
    if (strcmp(argv[0], "run") == 0)
        return run_command(argc, argv);
    if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0)
        return print_help();
    REQUIRE(strcmp(argv[0], "--version") == 0, BAD_INPUT,
            "unknown command '%s'; there are devices, tsp and run", argv[0]);
    printf("cladist %s\n", cld_version());
    return DONE;
}

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, "C.UTF-8"); /* Files are UTF-8, whatever the user's locale. */
    const outcome ending = dispatch(argc - 1, argv + 1);
    return (int)first_failure(flush_output(), ending);
}
