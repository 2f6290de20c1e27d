// Two-body motion on any conic, in universal variables.
#pragma once

/// g[n] = s^n c_n(beta s²), with Stumpff's functions c_n.
FUNCTION void universalFunctions(double beta, double s, double *g)
{
    const double z = beta * s * s;
    double c2 = 0.5;
    double c3 = 1.0 / 6;
    if (fabs(z) < 1) {
        UNROLL
        for (int n = 9; n >= 1; --n) {
            c2 = 0.5 - z * c2 * (1.0 / ((2 * n + 1) * (2 * n + 2)));
            c3 = 1.0 / 6 - z * c3 * (1.0 / ((2 * n + 2) * (2 * n + 3)));
        }
    } else {
        const double root = sqrt(fabs(z));
        c2 = (1 - (z > 0 ? cos(root) : cosh(root))) / z;
        c3 = (1 - (z > 0 ? sin(root) : sinh(root)) / root) / z;
    }
    g[0] = 1 - z * c2;
    g[1] = s * (1 - z * c3);
    g[2] = s * s * c2;
    g[3] = s * s * s * c3;
}

/// Newton's method on Kepler's equation in universal variables, kept inside a bracket.
FUNCTION void solveUniversalKepler(double r, double radial, double beta, double gm, double days,
                                   double *g)
{
    if (beta > 0) {
        const double period = 6.283185307179586 * gm / (beta * sqrt(beta));
        days -= period * rint(days / period);
    }
    const double sign = days < 0 ? -1 : 1;
    double low = 0;
    double high = 1e300;
    double lastMove = high;
    double s = fmin(fabs(days) / r, cbrt(6 * fabs(days) / gm));
    int isSolved = 0;
    for (int iteration = 0; iteration < 200; ++iteration) {
        universalFunctions(beta, sign * s, g);
        if (isSolved)
            break;
        const double excess = sign * (r * g[1] + radial * g[2] + gm * g[3] - days);
        if (excess < 0)
            low = s;
        else
            high = s;
        double next = s - excess / (r * g[0] + radial * g[1] + gm * g[2]);
        isSolved = fabs(next - s) <= 1e-12 * s;
        if (!isSolved && !(next > low && next < high && fabs(next - s) < lastMove / 2))
            next = high == 1e300 ? 2 * s : (low + high) / 2;
        lastMove = fabs(next - s);
        s = next;
    }
}

/// Moves a state on by `days`. `beta` is 2 GM / r - v², which a caller may know more exactly.
FUNCTION void driftOnConic(double gm, double beta, double days, double *x, double *v)
{
    const double r = sqrt(x[0] * x[0] + x[1] * x[1] + x[2] * x[2]);
    const double radial = x[0] * v[0] + x[1] * v[1] + x[2] * v[2];
    double g[4];
    solveUniversalKepler(r, radial, beta, gm, days, g);
    const double endR = r * g[0] + radial * g[1] + gm * g[2];
    for (int a = 0; a < 3; ++a) {
        const double start = x[a];
        x[a] = (1 - gm * g[2] / r) * start + (r * g[1] + radial * g[2]) * v[a];
        v[a] = ((r * g[0] + radial * g[1]) * v[a] - gm * g[1] / r * start) / endR;
    }
}
