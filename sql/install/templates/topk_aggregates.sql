@include templates/adding_aggregate.sql | takes=${first}
@include templates/adding_aggregate.sql | takes=${first}, k integer
@include templates/adding_aggregate.sql | takes=${first}, k integer, capacity integer
