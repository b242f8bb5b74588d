<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-vitrine-lesson">
    <comment>Vitrine lesson</comment>
    <sub-class-of type="application/zip"/>
    <icon name="vitrine"/>
    <glob pattern="*.vitrine-lesson"/>
  </mime-type>
  <mime-type type="application/x-vitrine-classes">
    <comment>Classes taught in Vitrine</comment>
    <icon name="vitrine"/>
    <glob pattern="*.vitrine-classes"/>
  </mime-type>
</mime-info>
