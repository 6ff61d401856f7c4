program reverse_delete
  implicit none
  character(len=1000) :: s, unwanted
  character(len=:), allocatable :: text

  read (*, '(a)') s
  read (*, '(a)') unwanted
  text = trim(without(s, trim(unwanted)))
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
    character(len=len_trim(string)) :: kept

    kept = ''
    if (string /= '') write (kept, '(*(a))') pack(characters(string), index(set, characters(string)) == 0)
  end function without

  function characters(string)
    character(len=*), intent(in) :: string
    character :: characters(len_trim(string))

    characters = transfer(string, 'a', size(characters))
  end function characters
end program reverse_delete
