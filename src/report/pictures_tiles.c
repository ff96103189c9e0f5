/* These pictures show the scheme, since the number of tiles depends on the data. */
#include "plan/outline.h"
#include "report/figure.h"
#include "report/pictures.h"
#include "schedule/schedule.h"

enum { MOST_FIGURES = 4 };

static void draw_strips(GString *html, const char *subject)
{
    enum { STRIPS = 8, THREADS = 4 };
    const double width = (double)FIGURE_SIZE / STRIPS;

    figure_open(html, "Strips that threads share");
    for (int i = 0; i < STRIPS; i++)
        figure_numbered_box(html, (Box){i * width, 0, width, FIGURE_SIZE},
                            i * THREADS / STRIPS + 1);
    figure_close(html, subject, "each number is a thread.");
}

static void draw_waves(GString *html, const char *subject)
{
    enum { TILES = 5 };
    const double side = (double)FIGURE_SIZE / TILES;

    figure_open(html, "Tiles that run in wavefronts");
    for (int row = 0; row < TILES; row++)
        for (int column = 0; column < TILES; column++)
            figure_numbered_box(html, (Box){column * side, row * side, side, side},
                                row + column + 1);
    figure_close(html, subject, "tiles with one number run at the same time.");
}

/* The operands lie to the left of the result and above it. */
static void draw_product(GString *html, const char *subject, const Product *product)
{
    const double operand = 40, start = operand + 4, side = FIGURE_SIZE - start, corner = start + 12;
    double cell = side / 2 / MAX(product->tile[SIDE_ROW], product->tile[SIDE_COLUMN]);
    Box tile = {corner, corner, cell * product->tile[SIDE_COLUMN], cell * product->tile[SIDE_ROW]};

    figure_open(html, "A register tile of a product");
    figure_box(html, (Box){0, start, operand, side}, UNCOLOURED, NULL);
    figure_box(html, (Box){start, 0, side, operand}, UNCOLOURED, NULL);
    figure_box(html, (Box){start, start, side, side}, UNCOLOURED, NULL);
    figure_box(html, (Box){0, corner, operand, tile.height}, 0, NULL);
    figure_box(html, (Box){corner, 0, tile.width, operand}, 0, NULL);
    for (int row = 0; row < product->tile[SIDE_ROW]; row++)
        for (int column = 0; column < product->tile[SIDE_COLUMN]; column++)
            figure_box(html, (Box){corner + column * cell, corner + row * cell, cell, cell}, 3,
                       NULL);
    figure_close(html, subject, "(the small cells), fed from the two blue panels.");
}

static void draw_step(Arena *arena, GString *html, const Nest *nest, const Step *step,
                      StringList *drawn)
{
    bool is_product = step->kind == STEP_PRODUCT && !step->product->gemm;
    bool draws = drawn->count < MOST_FIGURES &&
                 (is_product || step->kind == STEP_TASKS || step->kind == STEP_WAVES);
    const char *subject = draws ? schedule_step_text(arena, nest, step) : NULL;

    VEC_EACH (other, *drawn)
        draws = draws && !g_str_equal(*other, subject);
    if (draws) {
        VEC_PUSH(arena, drawn, subject);
        if (is_product)
            draw_product(html, subject, step->product);
        else
            (step->kind == STEP_WAVES ? draw_waves : draw_strips)(html, subject);
    }
    VEC_EACH (child, step->children)
        draw_step(arena, html, nest, *child, drawn);
}

const char *pictures_of_tiles(Arena *arena, const LoopPlan *loop)
{
    const Schedule *schedule = loop->outline ? loop->outline->schedule : NULL;
    g_autoptr(GString) html = g_string_new(NULL);

    if (schedule)
        draw_step(arena, html, schedule->nest, schedule->root, &(StringList){0});
    return html->len ? arena_printf(arena, "<div>%s</div>", html->str) : "";
}
