import pytest

from gauntlet_workers.grading.reasons import runtime_reason

CRASHES = [
    ("end_of_input", "read *, i; read *, j", "1 2\n"),
    ("end_of_input", "read '(A)', s", ""),
    ("end_of_input", "read (*, *, iostat=i) j; read *, j", ""),
    ("end_of_string", "s = '1'; read (s, *) i, j", ""),
    ("record_overflow", "write (s, *) 1, 2", ""),
    ("record_overflow", "read (*, '(A)', advance='no') s", "a\n"),
    ("bad_read", "read *, i", "one\n"),
    ("bad_read", "read *, i", "99999999999\n"),
    ("bad_read", "read *, x", "[1.0]\n"),
    ("bad_read", "read '(I3)', i", "1.5\n"),
    ("bad_read", "read '(F3.1)', x", "abc\n"),
    ("format_mismatch", "print '(I0)', 1.5", ""),
    ("format_mismatch", "s = '(Q'; print s, 1", ""),
    ("format_mismatch", "s = '(I0)'; read s, i", "1\n"),
    ("format_mismatch", "print '(1X)', 1", ""),
    ("file_error", "open (10, file='format.txt', status='old')", ""),
    ("file_error", "write (5, *) 1", ""),
    ("already_allocated", "allocate(format(1)); allocate(format(2))", ""),
    ("not_allocated", "deallocate(format)", ""),
    ("allocation_failed", "allocate(format(2_8**58))", ""),
    ("allocation_failed", "allocate(format(huge(1_8)))", ""),
    ("out_of_bounds", "read *, i; allocate(format(2)); format(i) = 1", "3\n"),
    ("out_of_bounds", "read *, i; print *, s(i:i)", "9\n"),
    ("bad_argument", "read *, i; print *, repeat('a', i)", "-1\n"),
    ("segmentation_fault", "integer, pointer :: q => null(); q = 1", ""),
    ("heap_corruption", "integer, pointer :: q, r; allocate(q); r => q; deallocate(q); deallocate(r)", ""),
    ("killed", "call abort()", ""),
    ("stop_code", "error stop 'End of file'", ""),
    ("stop_code", "stop 2", ""),
    ("stop_code", "call exit(3)", ""),
    ("stderr_note", "stop 0", ""),
    ("stderr_note", "stop 'done'", ""),
    ("stderr_note", "read *, x; print *, 1 / x; stop", "0\n"),
    ("stderr_note", "write (0, '(A)') 'Fortran runtime error: End of file'", ""),
]


@pytest.mark.parametrize(("reason", "body", "stdin"), CRASHES)
def test_real_crashes(reason, body, stdin, build, run):
    assert build(f"character(4) :: s; integer, allocatable :: format(:)\n{body}\nend\n", "-fcheck=bounds") is None
    _, stderr, signal, exit_code = run(stdin)
    assert runtime_reason(stderr, signal, exit_code) == reason, stderr


@pytest.mark.parametrize(
    ("reason", "stderr", "signal", "exit_code"),
    [
        ("arithmetic", "", 8, None),  # Arm does not trap a division by zero, so no program can show it everywhere
        ("segmentation_fault", "", 7, None),
        ("killed", "", 9, None),
        ("stop_code", "", None, 139),
        ("recursive_io", "Fortran runtime error: Recursive I/O not allowed\n", None, 2),
        ("bad_read", "noise\n" * 1_000_000 + "Fortran runtime error: Bad logical value while reading item 1", None, 2),
        ("other", "Fortran runtime error: Something new\n", None, 2),
        ("other", "", None, 0),
    ],
    ids=lambda value: str(value)[:20],
)
def test_endings(reason, stderr, signal, exit_code):
    assert runtime_reason(stderr, signal, exit_code) == reason
