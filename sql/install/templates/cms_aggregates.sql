@include templates/adding_aggregate.sql | takes=${first}
@include templates/adding_aggregate.sql | takes=${first}, epsilon double precision
@include templates/adding_aggregate.sql \
  | takes=${first}, epsilon double precision, delta double precision
