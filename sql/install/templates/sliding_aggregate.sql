CREATE FUNCTION ${name}_slide_in(internal, ${takes}) RETURNS internal ${C};
COMMENT ON FUNCTION ${name}_slide_in(internal, ${takes}) IS 'moving aggregate transition function';

CREATE FUNCTION ${name}_slide_out(internal, ${takes}) RETURNS internal ${C};
COMMENT ON FUNCTION ${name}_slide_out(internal, ${takes}) IS 'moving aggregate inverse function';

@include templates/aggregate.sql | moving=, MSTYPE = internal, MSFUNC = ${name}_slide_in, \
MINVFUNC = ${name}_slide_out, MFINALFUNC = ${finisher}_finish_slide
