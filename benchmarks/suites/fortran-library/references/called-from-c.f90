module peaks
  use, intrinsic :: iso_c_binding
  implicit none

  type, bind(c) :: peak
    integer(c_int16_t) :: row, column
    real(c_double) :: height
    logical(c_bool) :: unique
  end type
contains
  integer(c_int) function find_peak(cells, rows, columns, stride, mask, best, label, capacity) bind(c, name='FindPeak')
    integer(c_int), value :: rows, columns
    integer(c_size_t), value :: stride, capacity
    real(c_float), intent(in) :: cells(0:stride - 1, 0:*)
    logical(c_bool), intent(in), optional :: mask(0:columns - 1, 0:*)
    type(peak), intent(inout) :: best
    character(kind=c_char), intent(inout) :: label(*)
    character(20) :: text
    integer :: i, j, length
    find_peak = 0
    do i = 0, rows - 1
      do j = 0, columns - 1
        if (present(mask)) then
          if (.not. mask(j, i)) cycle
        end if
        find_peak = find_peak + 1
        if (find_peak == 1 .or. cells(j, i) > best%height) then
          best = peak(int(i, c_int16_t), int(j, c_int16_t), cells(j, i), .true.)
        else if (cells(j, i) == best%height) then
          best%unique = .false.
        end if
      end do
    end do
    if (find_peak == 0 .or. capacity == 0) return
    write (text, '(2(a, i0))') 'r', best%row, 'c', best%column
    length = min(len_trim(text), int(capacity) - 1)
    label(:length + 1) = transfer(text(:length) // c_null_char, c_null_char, length + 1)
  end function
end module
