program check
  use geometry, only: dp, pi, path_length, rotation
  use kepler, only: orbit
  implicit none

  real(dp), parameter :: corners(3, 4) = reshape([0, 0, 0, 3, 4, 0, 3, 4, 2, 4, 6, 4], [3, 4])
  real(dp), parameter :: c = sqrt(0.75_dp)
  type(orbit) :: transfer, tilted
  real(dp) :: turn
  integer :: failures = 0

  call expect("turn about x", [rotation(1, pi / 6)], [real(dp) :: 1, 0, 0, 0, c, 0.5, 0, -0.5, c])
  call expect("turn about y", [rotation(2, pi / 6)], [real(dp) :: c, 0, -0.5, 0, 1, 0, 0.5, 0, c])
  call expect("turn about z", [rotation(3, pi / 6)], [real(dp) :: c, 0.5, 0, -0.5, c, 0, 0, 0, 1])

  call expect("three segments", [path_length(corners)], [10.0_dp])
  call expect("one segment", [path_length(corners(:, 2:3))], [2.0_dp])
  call expect("one point", [path_length(corners(:, 1:1))], [0.0_dp])

  transfer = orbit([200.0_dp, 35786.0_dp])
  call expect("semi-major axis", [transfer%semi_major_axis], [24371.137_dp])
  call expect("eccentricity", [transfer%eccentricity], [17793.0_dp / 24371.137_dp])

  tilted = orbit(10000.0_dp, 0.6_dp, pi / 6)
  turn = tilted%period()
  call expect("period", [turn], [2.0e6_dp * pi / sqrt(398600.4418_dp)])
  call expect("perigee", tilted%position(0.0_dp), [4000.0_dp, 0.0_dp, 0.0_dp])
  call expect("apogee", tilted%position(2.5_dp * turn), [-16000.0_dp, 0.0_dp, 0.0_dp])
  call expect("minor axis", tilted%position((0.25_dp - 0.3_dp / pi) * turn), [-6000.0_dp, 8000 * c, 4000.0_dp])

  if (failures > 0) error stop 1
  print "(a)", "All checks passed."

contains

  subroutine expect(what, got, wanted)
    character(*), intent(in) :: what
    real(dp), intent(in) :: got(:), wanted(:)

    if (all(abs(got - wanted) <= 1.0e-12_dp * max(1.0_dp, norm2(wanted)))) return
    failures = failures + 1
    print "(2a)", "FAILED: ", what
    print "(a, *(1x, g0))", "  expected", wanted
    print "(a, *(1x, g0))", "  got     ", got
  end subroutine expect

end program check
