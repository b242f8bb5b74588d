#include "core/learning/Minimise.h"

#include <deque>
#include <vector>

namespace vitrine {
namespace {

/// What one step showed of the curvature.
struct Secant {
    Vector step;     ///< s [P]
    Vector change;   ///< y [P], of the gradient
    float curvature; ///< s · y
};

/// -H g [P], where H is the inverse Hessian that the secants imply, oldest first.
Vector descentDirection(const std::deque<Secant>& secants, const Vector& gradient)
{
    if (secants.empty())
        return -gradient.normalized();
    // This is L-BFGS's two-loop recursion (Nocedal and Wright, algorithm 7.4). H is [P, P], and is never formed.
    Vector direction = -gradient;
    std::vector<float> shares(secants.size());
    for (std::size_t i = secants.size(); i-- > 0;) {
        shares[i] = secants[i].step.dot(direction) / secants[i].curvature;
        direction -= shares[i] * secants[i].change;
    }
    // The first guess at H is a multiple of the identity, scaled by the newest secant so that a whole step usually
    // fits.
    direction *= secants.back().curvature / secants.back().change.squaredNorm();
    for (std::size_t i = 0; i < secants.size(); ++i)
        direction += (shares[i] - secants[i].change.dot(direction) / secants[i].curvature) * secants[i].step;
    return direction;
}

} // namespace

Vector minimise(const Objective& objective, Vector point, double tolerance, int iterations, const Progress& progress)
{
    constexpr std::size_t remembered = 10;
    std::deque<Secant> secants;
    Vector gradient(point.size());
    Vector nextGradient(point.size());
    double value = objective(point, gradient);

    for (int iteration = 0; iteration < iterations && gradient.norm() > tolerance; ++iteration) {
        progress.report(iteration, iterations);
        // Halve the step until it gives a share of the fall that the slope promises (Armijo's rule).
        Vector step = descentDirection(secants, gradient); // [P]
        double nextValue = objective(point + step, nextGradient);
        for (int halvings = 0; !(nextValue < value + 1e-4 * gradient.dot(step)); ++halvings) {
            if (halvings == 12)
                return point;
            step /= 2;
            nextValue = objective(point + step, nextGradient);
        }
        point += step;
        value = nextValue;

        Vector change = nextGradient - gradient; // [P]
        gradient.swap(nextGradient);
        // The MLP's loss is not convex, and a secant that curves down would turn the next step uphill.
        if (const float curvature = step.dot(change); curvature > 1e-6F * change.squaredNorm())
            secants.push_back({std::move(step), std::move(change), curvature});
        if (secants.size() > remembered)
            secants.pop_front();
    }
    return point;
}

} // namespace vitrine
