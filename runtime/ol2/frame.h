/* The state of one running OL/2 block. */
#ifndef KAPOK_OL2_FRAME_H
#define KAPOK_OL2_FRAME_H

#include "ol2/tile.h"

typedef void NestAddress(void);

/* What an OL/2 name stands for. */
typedef struct Binding {
    const char *name;
    KapokArray array;
    /* The name whose LET provides the elements, and which of its LETs it was. */
    const struct Binding *root;
    uint64_t root_let;
    /* What this name's own statements have made. */
    KapokArray declared, overlay;
    uint64_t lets;
    Ol2Type type;
} Binding;

typedef enum NodeKind { NODE_ARRAY, NODE_VALUE, NODE_SCALED, NODE_OPERATION } NodeKind;

/* A statement is built as a tree, and computed only when it is whole. */
typedef struct Node {
    NodeKind kind;
    Ol2Operation operation;
    const struct Node *left, *right; /* of NODE_SCALED: the array and the factor */
    Tile tile;                       /* of a tree that has operands: only its extents and band */
    /* NODE_ARRAY */
    const Binding *binding;
    bool qualified;
    KapokArray array;
    int64_t rows_above, columns_before;
    _Alignas(16) char value[LARGEST_ELEMENT];
} Node;

/* Storage that outlasts a statement, because fresh pages cost more than filling them does. */
typedef struct Scratch {
    char *base;
    int64_t size;
} Scratch;

typedef struct Frame {
    char *file, *names;
    int64_t line;
    Binding *bindings;
    size_t binding_count;
    Node *nodes, **stack;
    size_t node_count, depth;
    NestAddress *nests[OL2_TYPES][OL2_NESTS];
    Scratch *scratch;
} Frame;

/* Prints the place and the message, and exits. */
_Noreturn void kapok_ol2_fail(const Frame *frame, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

typedef struct Description {
    char text[200];
} Description;

/* Such as "a block of A (3 by 4)". */
Description kapok_ol2_describe(const Node *node);

/* The node is the statement's until the next one begins. */
Node *kapok_ol2_push(Frame *frame, NodeKind kind);

/* The top of the stack. If it names an array, its tile is filled in. */
Node *kapok_ol2_pop(Frame *frame);

#endif
