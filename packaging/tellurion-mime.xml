<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tellurion">
    <comment>Tellurion session</comment>
    <sub-class-of type="application/x-hdf"/>
    <icon name="tellurion"/>
    <glob pattern="*.tellurion"/>
  </mime-type>
</mime-info>
