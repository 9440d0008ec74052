CREATE FUNCTION ${name}(${takes}) RETURNS ${gives}
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS '${as}';
COMMENT ON FUNCTION ${name}(${takes}) IS '${does}';
