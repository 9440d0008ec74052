// Finds the lowest point of a smooth function, by the limited-memory BFGS method (Nocedal, 1980).
#pragma once

#include <array>
#include <cmath>
#include <numeric>

#include "core/base/memory.h"

namespace sketch {

// It works best where a step of 1 in any coordinate changes the function by about 1.
class Minimizer {
 public:
  using Point = Vector<double>;

  explicit Minimizer(Arena* arena) : steps_(arena) {}

  // function(point, gradient) gives the value. The point moves to the lowest that was found, whose
  // value is returned. What is learnt of the curvature also serves the next call.
  template <class Function>
  double run(Point& point, Function function) {
    Point gradient(point);
    Point next(point);
    Point next_gradient(point);
    double value = function(point, gradient);
    for (int round = 0, calm_rounds = 0; round < kMostRounds && calm_rounds < 2; ++round) {
      const Point direction = newton_step(gradient);
      const double slope = dot(gradient, direction);
      double next_value = INFINITY;
      // Shorten the step until it gains a fair part of what its slope promises.
      for (double length = 1; !(next_value <= value - 4e-4 * length * slope); length /= 4) {
        if (length < kShortestStep) {
          return value;
        }
        host::poll();
        next = point;
        add(next, -length, direction);
        next_value = function(next, next_gradient);
      }
      remember(point, next, gradient, next_gradient);
      calm_rounds = value - next_value < kNegligibleGain ? calm_rounds + 1 : 0;
      value = next_value;
      point.swap(next);
      gradient.swap(next_gradient);
    }
    return value;
  }

 private:
  static constexpr int kMostRounds = 200;
  static constexpr size_t kMemory = 10;
  static constexpr double kNegligibleGain = 1e-3;
  static constexpr double kShortestStep = 1e-9;

  struct Step {
    Point moved;
    Point turned;  // The change in the gradient.
    double curvature;
  };

  static double dot(const Point& a, const Point& b) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
  }

  static void add(Point& sum, double factor, const Point& term) {
    for (size_t i = 0; i < sum.size(); ++i) {
      sum[i] += factor * term[i];
    }
  }

  void remember(const Point& from, const Point& to, const Point& gradient, const Point& later) {
    Step step{to, later, 0};
    add(step.moved, -1, from);
    add(step.turned, -1, gradient);
    step.curvature = dot(step.moved, step.turned);
    if (step.curvature > 0) {
      steps_.erase(steps_.begin(), steps_.begin() + (steps_.size() == kMemory ? 1 : 0));
      steps_.push_back(std::move(step));
    }
  }

  // The gradient, times the inverse of the curvature that the remembered steps imply.
  Point newton_step(Point step) const {
    std::array<double, kMemory> shares{};
    for (size_t i = steps_.size(); i-- > 0;) {
      shares[i] = dot(steps_[i].moved, step) / steps_[i].curvature;
      add(step, -shares[i], steps_[i].turned);
    }
    if (!steps_.empty()) {
      const Step& last = steps_.back();
      add(step, last.curvature / dot(last.turned, last.turned) - 1, step);
    }
    for (size_t i = 0; i < steps_.size(); ++i) {
      add(step, shares[i] - dot(steps_[i].turned, step) / steps_[i].curvature, steps_[i].moved);
    }
    return step;
  }

  Vector<Step> steps_;
};

}  // namespace sketch
