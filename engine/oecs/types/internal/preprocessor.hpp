#pragma once

// OECS_DETAIL_EACH(PREFIX, arguments...) handles up to 256 arguments of a describing macro, one by one:
// `x` becomes PREFIX_PLAIN(x), and `(_FORM, a, b)` becomes PREFIX_FORM(a, b).

// An error in an argument would otherwise be traced through every scan below, in some two hundred lines.
#if defined(__GNUC__)
#pragma GCC system_header
#endif

#define OECS_DETAIL_JOIN(a, b) OECS_DETAIL_JOIN_NOW(a, b)
#define OECS_DETAIL_JOIN_NOW(a, b) a##b
#define OECS_DETAIL_UNWRAP(...) __VA_ARGS__
#define OECS_DETAIL_PARENS ()

#define OECS_DETAIL_EACH(prefix, ...) __VA_OPT__(OECS_DETAIL_SCAN(OECS_DETAIL_STEP(prefix, __VA_ARGS__)))

// A macro cannot call itself, but one more scan can pick up a call that it left behind. Each scan takes four steps,
// because every scan costs every described type some time.
#define OECS_DETAIL_STEP(prefix, a, ...) OECS_DETAIL_ONE(prefix, a) __VA_OPT__(OECS_DETAIL_STEP2(prefix, __VA_ARGS__))
#define OECS_DETAIL_STEP2(prefix, a, ...) OECS_DETAIL_ONE(prefix, a) __VA_OPT__(OECS_DETAIL_STEP3(prefix, __VA_ARGS__))
#define OECS_DETAIL_STEP3(prefix, a, ...) OECS_DETAIL_ONE(prefix, a) __VA_OPT__(OECS_DETAIL_STEP4(prefix, __VA_ARGS__))
#define OECS_DETAIL_STEP4(prefix, a, ...) \
    OECS_DETAIL_ONE(prefix, a) __VA_OPT__(OECS_DETAIL_AGAIN OECS_DETAIL_PARENS(prefix, __VA_ARGS__))
#define OECS_DETAIL_AGAIN() OECS_DETAIL_STEP

#define OECS_DETAIL_SCAN(...) OECS_DETAIL_SCAN2(OECS_DETAIL_SCAN2(OECS_DETAIL_SCAN2(__VA_ARGS__)))
#define OECS_DETAIL_SCAN2(...) OECS_DETAIL_SCAN1(OECS_DETAIL_SCAN1(OECS_DETAIL_SCAN1(OECS_DETAIL_SCAN1(__VA_ARGS__))))
#define OECS_DETAIL_SCAN1(...) OECS_DETAIL_SCAN0(OECS_DETAIL_SCAN0(OECS_DETAIL_SCAN0(OECS_DETAIL_SCAN0(__VA_ARGS__))))
#define OECS_DETAIL_SCAN0(...) __VA_ARGS__

// The probe expands, and so moves OECS_DETAIL_FORM into second place, only before an argument in parentheses.
#define OECS_DETAIL_ONE(prefix, a) OECS_DETAIL_SECOND(OECS_DETAIL_PROBE a, OECS_DETAIL_PLAIN, ~)(prefix, a)
#define OECS_DETAIL_PROBE(...) ~, OECS_DETAIL_FORM
#define OECS_DETAIL_SECOND(...) OECS_DETAIL_SECOND_NOW(__VA_ARGS__)
#define OECS_DETAIL_SECOND_NOW(first, second, ...) second
#define OECS_DETAIL_PLAIN(prefix, a) prefix##_PLAIN(a)
#define OECS_DETAIL_FORM(prefix, a) OECS_DETAIL_FORM_OPEN(prefix, OECS_DETAIL_UNWRAP a)
#define OECS_DETAIL_FORM_OPEN(...) OECS_DETAIL_FORM_NOW(__VA_ARGS__)
#define OECS_DETAIL_FORM_NOW(prefix, form, ...) prefix##form(__VA_ARGS__)
