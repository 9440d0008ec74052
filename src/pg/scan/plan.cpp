// The expressions travel in custom_scan_tlist, which is the only place where the planner leaves
// them in terms of the table. custom_private says how many there are of each kind, and then
// has the plan's numbers.

#include "pg/scan/plan.h"

#include <array>

extern "C" {
#include <nodes/makefuncs.h>
}

namespace sketch::pg {
namespace {

constexpr std::array kParts = {&ScanPlan::keys, &ScanPlan::carried, &ScanPlan::aggregates,
                               &ScanPlan::conditions};

}  // namespace

List* ScanPlan::numbers() const {
  List* numbers = NIL;
  for (const int number : {trial_parameter, expected_rows, static_cast<int>(index)}) {
    numbers = lappend_int(numbers, number);
  }
  return numbers;
}

void ScanPlan::set_numbers(const List* numbers) {
  trial_parameter = linitial_int(numbers);
  expected_rows = lsecond_int(numbers);
  index = lthird_int(numbers);
}

ScanPlan ScanPlan::of(const CustomScan& scan) {
  ScanPlan plan;
  int next = 0;
  for (size_t part = 0; part < kParts.size(); ++part) {
    for (int left = list_nth_int(scan.custom_private, part); left > 0; --left) {
      Expr* expression = as<TargetEntry>(list_nth(scan.custom_scan_tlist, next++))->expr;
      plan.*kParts[part] = lappend(plan.*kParts[part], expression);
    }
  }
  plan.set_numbers(list_copy_tail(scan.custom_private, kParts.size()));
  return plan;
}

void ScanPlan::store_in(CustomScan& scan) const {
  List* all = NIL;
  for (const auto part : kParts) {
    all = list_concat(all, this->*part);
    scan.custom_private = lappend_int(scan.custom_private, list_length(this->*part));
  }
  scan.custom_private = list_concat(scan.custom_private, numbers());
  for (Expr* expression : Each<Expr>(all)) {
    const int number = list_length(scan.custom_scan_tlist) + 1;
    scan.custom_scan_tlist =
        lappend(scan.custom_scan_tlist, makeTargetEntry(expression, number, nullptr, false));
  }
  // The planner looks for parameters only here and in the node's target list.
  scan.custom_exprs = conditions;
}

}  // namespace sketch::pg
