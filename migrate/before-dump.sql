-- Fails where in-place.sql would stop, and changes nothing. A restore sees one value at a time, so
-- it can't notice a change in a union or in a materialized view.
\set ON_ERROR_STOP on
BEGIN;
\ir survey.sql
\ir stops.sql
ROLLBACK;
