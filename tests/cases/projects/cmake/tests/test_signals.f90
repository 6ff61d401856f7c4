program test_signals
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use filters, only: smooth, scale_to_peak => normalise
  use moments, only: mean, variance, standardise => normalise
  implicit none

  real(dp), parameter :: signal(4) = [3, -12, 6, 9]
  real(dp) :: x(4)
  integer :: failures = 0

  call expect("mean", [mean(signal), mean(signal(:1))], [1.5_dp, 3.0_dp])
  call expect("variance", [variance(signal), variance(signal(3:))], [87.0_dp, 4.5_dp])
  call expect("smooth", smooth(signal), [0.0_dp, -1.0_dp, 1.0_dp, 6.0_dp])
  x = signal
  call standardise(x)
  call expect("standard scores", x, [1.5_dp, -13.5_dp, 4.5_dp, 7.5_dp] / sqrt(87.0_dp))
  x = signal
  call scale_to_peak(x)
  call expect("peak of 1", x, [0.25_dp, -1.0_dp, 0.5_dp, 0.75_dp])
  x = 0
  call scale_to_peak(x)
  call expect("silence", x, [real(dp) :: 0, 0, 0, 0])

  if (failures > 0) error stop 1
  print "(a)", "All checks passed."

contains

  subroutine expect(what, got, wanted)
    character(*), intent(in) :: what
    real(dp), intent(in) :: got(:), wanted(:)

    if (all(abs(got - wanted) <= 1.0e-12_dp)) return
    failures = failures + 1
    print "(3a, *(1x, g0))", "FAILED: ", what, ": got", got
  end subroutine expect

end program test_signals
