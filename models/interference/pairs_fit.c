/* Sensitivity and pressure, after Bubble-Up (Mars et al., MICRO 2011), by alternating least
 * squares. */
#include <math.h>

#include <gsl/gsl_fit.h>

#include "models/interference/pairs.h"

#define ROUNDS 100

/* The weight of made-up points that pull sensitivities and pressures towards 0, so that an
 * application with few measurements still has one answer. */
#define RIDGE 0.01

typedef struct fit {
    const double *slowdowns;
    size_t count;
    double mean[BL_APPS_MAX]; /* of an application's slowdowns; 0 if it has none */
    double base[BL_APPS_MAX], sensitivity[BL_APPS_MAX], pressure[BL_APPS_MAX];
    double least, most;
    double x[BL_APPS_MAX + 2], y[BL_APPS_MAX + 2], weight[BL_APPS_MAX + 2]; /* of one regression */
    size_t points;
} fit;

static double measured(const fit *self, size_t app, size_t neighbour)
{
    return self->slowdowns[app * self->count + neighbour];
}

static void add_point(fit *self, double x, double y, double weight)
{
    self->x[self->points] = x;
    self->y[self->points] = y;
    self->weight[self->points++] = weight;
}

static void start_from_mean(fit *self, size_t app)
{
    double sum = 0, samples = 0;
    for (size_t neighbour = 0; neighbour < self->count; neighbour++) {
        double slowdown = measured(self, app, neighbour);
        if (slowdown == 0)
            continue;
        sum += slowdown;
        samples++;
        self->least = fmin(self->least, slowdown);
        self->most = fmax(self->most, slowdown);
    }
    self->base[app] = self->mean[app] = samples > 0 ? sum / samples : 0;
    self->sensitivity[app] = 1;
}

static void fit_pressure(fit *self, size_t neighbour)
{
    self->points = 0;
    add_point(self, 1, 0, RIDGE);
    for (size_t app = 0; app < self->count; app++)
        if (measured(self, app, neighbour) > 0)
            add_point(self, self->sensitivity[app],
                      measured(self, app, neighbour) - self->base[app], 1);
    double variance, residual;
    gsl_fit_wmul(self->x, 1, self->weight, 1, self->y, 1, self->points, &self->pressure[neighbour],
                 &variance, &residual);
}

static void fit_sensitivity(fit *self, size_t app)
{
    self->points = 0;
    add_point(self, -1, self->mean[app], RIDGE / 2);
    add_point(self, 1, self->mean[app], RIDGE / 2);
    for (size_t neighbour = 0; neighbour < self->count; neighbour++)
        if (measured(self, app, neighbour) > 0)
            add_point(self, self->pressure[neighbour], measured(self, app, neighbour), 1);
    double covariance[3], residual;
    gsl_fit_wlinear(self->x, 1, self->weight, 1, self->y, 1, self->points, &self->base[app],
                    &self->sensitivity[app], &covariance[0], &covariance[1], &covariance[2],
                    &residual);
}

/* An application that was only ever the neighbour is taken to suffer like the average one. */
static void fill_unmeasured(fit *self)
{
    double base = 0, sensitivity = 0, fitted = 0;
    for (size_t app = 0; app < self->count; app++) {
        if (self->mean[app] == 0)
            continue;
        base += self->base[app];
        sensitivity += self->sensitivity[app];
        fitted++;
    }
    for (size_t app = 0; app < self->count; app++) {
        if (self->mean[app] > 0)
            continue;
        self->base[app] = base / fitted;
        self->sensitivity[app] = sensitivity / fitted;
    }
}

static double predict(const fit *self, size_t app, size_t neighbour)
{
    double slowdown = self->base[app] + self->sensitivity[app] * self->pressure[neighbour];
    return fmin(fmax(slowdown, self->least), self->most);
}

bool bl_pairs_predict(double *slowdowns, size_t count, bl_error *error)
{
    fit *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return false;
    self->slowdowns = slowdowns;
    self->count = count;
    self->least = INFINITY;
    for (size_t app = 0; app < count; app++)
        start_from_mean(self, app);
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t app = 0; app < count; app++)
            fit_pressure(self, app);
        for (size_t app = 0; app < count; app++)
            fit_sensitivity(self, app);
    }
    fill_unmeasured(self);
    for (size_t cell = 0; cell < count * count; cell++)
        if (slowdowns[cell] == 0)
            slowdowns[cell] = predict(self, cell / count, cell % count);
    free(self);
    return true;
}
