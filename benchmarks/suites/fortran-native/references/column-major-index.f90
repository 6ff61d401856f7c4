program column_major_index
  use iso_fortran_env, only: int64
  implicit none
  integer :: r, q, i, k
  integer(int64), allocatable :: lo(:), hi(:), stride(:), subscripts(:)
  integer(int64) :: position
  character(200) :: line

  read (*, *) r, q
  allocate (lo(r), hi(r), subscripts(r))
  read (*, *) (lo(k), hi(k), k=1, r)
  stride = [(product(hi(:k - 1) - lo(:k - 1) + 1), k=1, r)]
  do i = 1, q
    read (*, '(a)') line
    if (line(1:1) == 'P') then
      read (line(2:), *) subscripts
      position = 0
      if (all(lo <= subscripts .and. subscripts <= hi)) position = 1 + sum((subscripts - lo) * stride)
      print *, position
    else
      read (line(2:), *) position
      print *, lo + mod((position - 1) / stride, hi - lo + 1)
    end if
  end do
end program column_major_index
