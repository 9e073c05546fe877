/* A tensor as text, laid out as NumPy does it. */
#include "runtime/error.h"
#include "runtime/util.h"
#include "tensor/scope.h"

#include <float.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>

enum {
    MAX_SHOWN_WHOLE = 1000,
    END_LENGTH = 3, /* what is shown at each end of a longer axis */
    LINE_WIDTH = 75,
    WORD_BYTES = 32
};

typedef union element {
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
} element;

/* The elements to show. An axis that is cut holds its last elements, and then its first. */
typedef struct excerpt {
    cld_dtype dtype;
    cld_shape shape;
    bool is_cut[CLD_MAX_RANK];
    char *values;
} excerpt;

/* With the fewest digits that read back as the same number. */
static int spell_float(char *word, double value, bool is_single) {
    if (isnan(value))
        return snprintf(word, WORD_BYTES, "nan");
    for (int digits = is_single ? FLT_DIG : DBL_DIG;; digits++) {
        const int length = snprintf(word, WORD_BYTES, "%.*g", digits, value);
        if (digits == DBL_DECIMAL_DIG ||
            (is_single ? strtof(word, NULL) : strtod(word, NULL)) == value)
            return length;
    }
}

static int spell(char *word, const excerpt *shown, int64_t position) {
    const size_t size = cld_dtype_size(shown->dtype);
    element e = {.u64 = 0};
    memcpy(&e, shown->values + (size_t)position * size, size);
    if (shown->dtype == CLD_BOOL)
        return snprintf(word, WORD_BYTES, "%s", e.u8 ? "True" : "False");
    if (cld_dtype_is_float(shown->dtype))
        return spell_float(word, size == 4 ? e.f32 : e.f64, size == 4);
    if (cld_dtype_is_signed(shown->dtype))
        return snprintf(word, WORD_BYTES, "%" PRId64,
                        size == 1   ? e.i8
                        : size == 2 ? e.i16
                        : size == 4 ? e.i32
                                    : e.i64);
    return snprintf(word, WORD_BYTES, "%" PRIu64,
                    size == 1   ? e.u8
                    : size == 2 ? e.u16
                    : size == 4 ? e.u32
                                : e.u64);
}

static cld_status read_excerpt(excerpt *shown, cld_tensor *tensor) {
    *shown = (excerpt){.dtype = tensor->dtype, .shape = cld_shape_of(tensor)};
    int64_t start[CLD_MAX_RANK] = {0};
    const int64_t both_ends = END_LENGTH + END_LENGTH;
    for (int axis = 0; axis < tensor->rank; axis++) {
        shown->is_cut[axis] = tensor->count > MAX_SHOWN_WHOLE && tensor->shape[axis] > both_ends;
        if (shown->is_cut[axis]) {
            start[axis] = -END_LENGTH;
            shown->shape.lengths[axis] = both_ends;
        }
    }
    const int64_t count = cld_shape_count(&shown->shape);
    shown->values = cld_allocate(count, cld_dtype_size(tensor->dtype));
    CLD_CHECK_ALLOCATED(shown->values);
    cld_scope scope = {.context = tensor->context};
    if (count < tensor->count)
        tensor = CLD_MAKE(&scope, cld_tensor_window, tensor, start, shown->shape.lengths,
                          CLD_BORDER_PERIODIC, NULL);
    const size_t bytes = (size_t)count * cld_dtype_size(shown->dtype);
    if (scope.status == CLD_OK)
        cld_scope_note(&scope, cld_tensor_read(shown->values, bytes, tensor));
    return cld_scope_end(NULL, &scope, NULL);
}

static int64_t position_of(const excerpt *shown, const int64_t *index) {
    int64_t position = 0;
    for (int axis = 0; axis < shown->shape.rank; axis++) {
        const int64_t length = shown->shape.lengths[axis];
        position =
            position * length + (index[axis] + (int64_t)shown->is_cut[axis] * END_LENGTH) % length;
    }
    return position;
}

static void repeat(FILE *stream, char character, int times) {
    for (int i = 0; i < times; i++)
        fputc(character, stream);
}

/* What parts two neighbours along an axis that has `inner` axes after it. */
static void break_lines(FILE *stream, int axis, int inner) {
    repeat(stream, '\n', inner);
    repeat(stream, ' ', axis + 1);
}

static void write_excerpt(FILE *stream, const excerpt *shown) {
    const int64_t count = cld_shape_count(&shown->shape);
    const int rank = count > 0 ? shown->shape.rank : 1;
    char word[WORD_BYTES];
    int64_t width = 0;
    for (int64_t i = 0; i < count; i++)
        width = cld_max(width, spell(word, shown, i));
    const int64_t words_in_line = (LINE_WIDTH + 1 - rank - rank) / (width + 1);

    int64_t index[CLD_MAX_RANK] = {0};
    repeat(stream, '[', rank);
    for (int64_t i = 0; i < count; i++) {
        spell(word, shown, position_of(shown, index));
        fprintf(stream, "%*s", (int)width, word);
        int axis = rank - 1;
        for (; axis >= 0 && ++index[axis] == shown->shape.lengths[axis]; axis--)
            index[axis] = 0;
        if (axis < 0)
            break;
        const int inner = rank - 1 - axis;
        const bool skips = shown->is_cut[axis] && index[axis] == END_LENGTH;
        repeat(stream, ']', inner);
        if (skips && inner > 0)
            break_lines(stream, axis, inner);
        if (skips)
            fputs(inner > 0 ? "..." : " ...", stream);
        if (inner > 0 || index[axis] % words_in_line == 0)
            break_lines(stream, axis, (int)cld_max(inner, 1));
        else
            fputc(' ', stream);
        repeat(stream, '[', inner);
    }
    repeat(stream, ']', rank);
}

/* Numbers have a decimal point, whatever the caller's locale. */
static cld_status format(char **text, size_t *length, const excerpt *shown) {
    const locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
    CLD_CHECK_ALLOCATED(plain);
    FILE *stream = open_memstream(text, length);
    bool is_written = false;
    if (stream != NULL) {
        const locale_t callers = uselocale(plain);
        write_excerpt(stream, shown);
        uselocale(callers);
        is_written = !ferror(stream);
        is_written &= fclose(stream) == 0 && *text != NULL;
    }
    freelocale(plain);
    return is_written ? CLD_OK : CLD_OUT_OF_MEMORY();
}

cld_status cld_tensor_print(char *text, size_t capacity, size_t *length, cld_tensor *tensor) {
    if (capacity > 0)
        CLD_CHECK_GIVEN(text);
    CLD_CHECK_GIVEN(tensor);
    excerpt shown;
    char *whole = NULL;
    size_t whole_length = 0;
    cld_status status = read_excerpt(&shown, tensor);
    if (status == CLD_OK)
        status = format(&whole, &whole_length, &shown);
    if (capacity > 0)
        snprintf(text, capacity, "%s", status == CLD_OK ? whole : "");
    if (length != NULL)
        *length = status == CLD_OK ? whole_length : 0;
    free(whole);
    free(shown.values);
    return status;
}
