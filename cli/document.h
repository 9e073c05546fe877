/* A JSON file whose values know their place, so that a message can name it. */
#ifndef CLI_DOCUMENT_H
#define CLI_DOCUMENT_H

#include "command.h"

#include <jansson.h>

/* Start it zeroed. */
typedef struct json_document {
    const char *path;
    char *text;
    json_t *root;
} json_document;

/* A value and the way to it. It must not outlive its parent. */
typedef struct node {
    const json_document *document;
    const struct node *parent;
    const char *key; /* or NULL, in a list */
    size_t index;
    json_t *value; /* NULL if the parent has no such member */
} node;

outcome read_document(json_document *document, const char *path);
void free_document(json_document *document);

node root_of(const json_document *document);
node member(const node *object, const char *key);
node element(const node *list, size_t index);

/* Runs over the keys of an object, in the file's order. */
#define EACH_KEY(key, object)                                                                      \
    for (const char *(key) = json_object_iter_key(json_object_iter((object)->value));              \
         (key) != NULL; (key) = json_object_iter_key(                                              \
                            json_object_iter_next((object)->value, json_object_key_to_iter(key))))

/* Starts the message with the file, the line and the path, as in "a.json:4: data.cost[2]: ". */
void complain_at(const node *place, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define EXPECT(condition, place, ...)                                                              \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            complain_at(place, __VA_ARGS__);                                                       \
            return BAD_INPUT;                                                                      \
        }                                                                                          \
    } while (0)

/* As library(), for a call that took its arguments from `place`. */
outcome library_at(const node *place, cld_status status);

#endif
