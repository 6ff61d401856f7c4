! The sum over 27 places is three sums over 3, each one long loop over a plane. The new field overwrites the old.
module waves
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  private
  public :: propagate
contains
  subroutine propagate(nx, ny, nz, steps, c, u)
    integer, intent(in) :: nx, ny, nz, steps
    real(real64), intent(in) :: c(nx, ny, nz)
    real(real64), intent(inout) :: u(nx, ny, nz)
    real(real64), allocatable :: other(:, :, :)
    integer :: left
    allocate (other, source=u)
    do left = steps, 1, -1
      if (mod(left, 2) == 1) then  ! so the last step writes u
        call leap(nx, nx * ny, nz, c, other, u)
      else
        call leap(nx, nx * ny, nz, c, u, other)
      end if
    end do
  end subroutine

  subroutine leap(nx, m, nz, c, u, old)
    integer, value :: nx, m, nz
    real(real64), intent(in) :: c(m, nz), u(m, nz)
    real(real64), intent(inout) :: old(m, nz)
    real(real64) :: three(m, 0:1), nine(1 - nx:m + nx)
    integer :: k, p, below, above, beyond, t
    do k = 1, nz
      t = mod(k, 2)
      if (t == 1) then  ! for this plane and the next, which share two terms
        below = modulo(k - 2, nz) + 1
        above = mod(k, nz) + 1
        beyond = mod(k + 1, nz) + 1
        !GCC$ unroll 4
        do p = 1, m
          three(p, 1) = (u(p, k) + u(p, above)) + u(p, below)
          three(p, 0) = (u(p, k) + u(p, above)) + u(p, beyond)
        end do
      end if
      call along_rows(nx, m, three(:, t), nine(1:m))
      do p = 1, nx
        nine(p - nx) = nine(m - nx + p)
        nine(m + p) = nine(p)
      end do
      !GCC$ unroll 4
      do p = 1, m
        old(p, k) = (2 * u(p, k) - old(p, k)) &
                    + c(p, k) * ((nine(p - nx) + nine(p) + nine(p + nx)) * (1 / 27.0_real64) - u(p, k))
      end do
    end do
  end subroutine

  ! The plane is summed as one long row, and the ends of its real rows are then put right.
  subroutine along_rows(nx, m, three, nine)
    integer, value :: nx, m
    real(real64), intent(in) :: three(m)
    real(real64), intent(out) :: nine(m)
    integer :: p
    !GCC$ unroll 4
    do p = 2, m - 1
      nine(p) = three(p - 1) + three(p) + three(p + 1)
    end do
    do p = 0, m - nx, nx
      nine(p + 1) = three(p + nx) + three(p + 1) + three(p + min(2, nx))
      nine(p + nx) = three(p + max(nx - 1, 1)) + three(p + nx) + three(p + 1)
    end do
  end subroutine
end module
