<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-oecs-snapshot">
    <comment>oecs snapshot</comment>
    <icon name="oecs"/>
    <glob pattern="*.oecs"/>
    <magic>
      <match type="string" offset="1" value="\xa6format\xadoecs-snapshot"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-oecs-recording">
    <comment>oecs recording</comment>
    <icon name="oecs"/>
    <glob pattern="*.oecsrec"/>
    <magic>
      <match type="string" offset="1" value="\xa6format\xaeoecs-recording"/>
    </magic>
  </mime-type>
</mime-info>
