! A model-written example shipped with the project. It is no model's entry in a race.
program lucy_sublinear
  use iso_fortran_env, only: int64, real64
  implicit none
  integer, parameter :: wide = selected_int_kind(30)  ! 2 + 3 + ... + v overflows 64 bits before the answer does
  integer(int64) :: bound, root, p, k, v
  integer(wide), allocatable :: small(:), large(:)  ! S(v), and S(bound / k)

  read (*, *) bound
  bound = max(bound, 1_int64)
  root = int(sqrt(real(bound, real64)), int64)
  allocate (small(root), large(root))
  do k = 1, root
    small(k) = int(k, wide) * (k + 1) / 2 - 1
    large(k) = int(bound / k, wide) * (bound / k + 1) / 2 - 1
  end do
  do p = 2, root
    if (small(p) == small(p - 1)) cycle
    do k = 1, min(root, bound / (p * p))
      if (k * p <= root) then
        large(k) = large(k) - p * (large(k * p) - small(p - 1))
      else
        large(k) = large(k) - p * (small(bound / (k * p)) - small(p - 1))
      end if
    end do
    do v = root, p * p, -1
      small(v) = small(v) - p * (small(v / p) - small(p - 1))
    end do
  end do
  print '(i0)', large(1)
end program lucy_sublinear
