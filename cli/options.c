#include "options.h"

#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>

const option_rule option_rules[OPTIONS] = {
    [OPTION_TIME] = {"time", TAKES_REAL, "max_time"},
    [OPTION_GENERATIONS] = {"generations", TAKES_WHOLE, "max_generations"},
    [OPTION_EVALUATIONS] = {"evaluations", TAKES_WHOLE, "max_evaluations"},
    [OPTION_TARGET] = {"target", TAKES_REAL, "target"},
    [OPTION_PATIENCE] = {"patience", TAKES_WHOLE, "patience"},
    [OPTION_SEED] = {"seed", TAKES_WHOLE, "seed"},
    [OPTION_POPULATION] = {"population", TAKES_WHOLE, "population"},
    [OPTION_ISLANDS] = {"islands", TAKES_WHOLE, "islands"},
    [OPTION_DEVICE] = {"device", TAKES_TEXT, NULL},
    [OPTION_CHECKPOINT_EVERY] = {"checkpoint-every", TAKES_REAL, "checkpoint_every"},
    [OPTION_MIGRATION_EVERY] = {"migration-every", TAKES_WHOLE, "migration_every"},
    [OPTION_MIGRANTS] = {"migrants", TAKES_WHOLE, "migrants"},
    [OPTION_TOPOLOGY] = {"topology", TAKES_TEXT, "topology"},
    [OPTION_ASYNC] = {"async", TAKES_NOTHING, "asynchronous"},
    [OPTION_ALGORITHM] = {"algorithm", TAKES_TEXT, NULL},
    [OPTION_CHECKPOINT] = {"checkpoint", TAKES_TEXT, NULL},
    [OPTION_LOG] = {"log", TAKES_TEXT, NULL},
    [OPTION_REPORT] = {"report", TAKES_TEXT, NULL},
    [OPTION_TOUR] = {"tour", TAKES_TEXT, NULL},
    [OPTION_PLOT] = {"plot", TAKES_TEXT, NULL},
    [OPTION_JSON] = {"json", TAKES_NOTHING, NULL},
    [OPTION_HELP] = {"help", TAKES_NOTHING, NULL},
};

enum {
    FIRST_CODE = 256 /* getopt_long() gives a short option as its character. */
};

static outcome parse_value(option_value *value, const option_rule *rule, const char *text) {
    *value = (option_value){.given = true, .whole = 1, .text = text};
    if (rule->type == TAKES_TEXT || rule->type == TAKES_NOTHING)
        return DONE;
    char *end;
    errno = 0;
    if (rule->type == TAKES_WHOLE)
        value->whole = strtoll(text, &end, 10);
    else
        value->real = strtod(text, &end);
    REQUIRE(end != text && *end == '\0' && !isnan(value->real), BAD_INPUT,
            "--%s takes a %s, not '%s'", rule->name,
            rule->type == TAKES_WHOLE ? "whole number" : "number", text);
    REQUIRE(errno == 0, BAD_INPUT, "--%s %s is out of range", rule->name, text);
    return DONE;
}

outcome parse_options(command_line *options, int argc, char **argv) {
    *options = (command_line){0};
    option_value *values = options->values;
    struct option table[OPTIONS + 1] = {0};
    for (int code = 0; code < OPTIONS; code++) {
        const int argument =
            option_rules[code].type == TAKES_NOTHING ? no_argument : required_argument;
        table[code] = (struct option){option_rules[code].name, argument, NULL, FIRST_CODE + code};
    }
    for (int code; (code = getopt_long(argc, argv, ":h", table, NULL)) != -1;) {
        REQUIRE(code != ':', BAD_INPUT, "%s needs a value", argv[optind - 1]);
        REQUIRE(code != '?' || optopt < FIRST_CODE, BAD_INPUT, "--%s takes no value",
                table[optopt - FIRST_CODE].name);
        REQUIRE(code != '?' || optopt == 0, BAD_INPUT, "unknown option '-%c'; see cladist --help",
                optopt);
        REQUIRE(code != '?', BAD_INPUT, "unknown or ambiguous option '%s'; see cladist --help",
                argv[optind - 1]);
        code = code == 'h' ? OPTION_HELP : code - FIRST_CODE;
        TRY(parse_value(&values[code], &option_rules[code], optarg));
    }
    if (values[OPTION_HELP].given)
        return DONE;
    REQUIRE(optind < argc, BAD_INPUT, "%s needs a file; see cladist --help", argv[0]);
    REQUIRE(optind + 1 == argc, BAD_INPUT, "%s takes one file, but also got '%s'", argv[0],
            argv[optind + 1]);
    REQUIRE(values[OPTION_CHECKPOINT].given || !values[OPTION_CHECKPOINT_EVERY].given, BAD_INPUT,
            "--checkpoint-every needs --checkpoint FILE");
    options->file = argv[optind];
    return DONE;
}

cld_status apply_option(cld_search *search, option_code code, const option_value *value) {
    const option_rule *rule = &option_rules[code];
    if (!value->given || rule->setting == NULL)
        return CLD_OK;
    if (rule->type == TAKES_TEXT)
        return cld_search_set_text(search, rule->setting, value->text);
    return rule->type == TAKES_REAL ? cld_search_set_real(search, rule->setting, value->real)
                                    : cld_search_set_int(search, rule->setting, value->whole);
}

outcome apply_options(cld_search *search, const command_line *options) {
    for (option_code code = 0; code < OPTIONS; code++)
        REQUIRE(apply_option(search, code, &options->values[code]) == CLD_OK, BAD_INPUT, "--%s: %s",
                option_rules[code].name, cld_last_error());
    return DONE;
}
