program reverse_delete
  implicit none
  character(len=1000) :: s, unwanted
  character(len=:), allocatable :: text

  read (*, '(a)') s
  read (*, '(a)') unwanted
  text = without(s, trim(unwanted))
  print '(a)', text // ' ' // trim(merge('True ', 'False', text == reversed(text)))

contains

  function reversed(string)
    character(len=*), intent(in) :: string
    character(len=len(string)) :: reversed
    integer :: at

    reversed = ''
    do at = 1, len(string)
      reversed = string(at:at) // reversed
    end do
  end function reversed

  function without(string, set) result(kept)
    character(len=*), intent(in) :: string, set
    character(len=:), allocatable :: kept
    integer :: at

    kept = ''
    do at = 1, len_trim(string)
      if (index(set, string(at:at)) == 0) kept = kept // string(at:at)
    end do
  end function without
end program reverse_delete
