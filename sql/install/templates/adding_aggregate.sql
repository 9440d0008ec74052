@include templates/aggregate.sql | finisher=${T} | space=512 | moving= \
  | does=a sketch of the rows'' items
