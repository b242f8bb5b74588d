<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.example.vitrine</id>
  <name>Vitrine</name>
  <summary>Put a Vision Transformer under glass</summary>
  <developer_name>The Vitrine developers</developer_name>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Drop in a photo, see what a real pretrained Vision Transformer predicts, follow its attention head by head, and
      export figures for slides and papers.
    </p>
    <p>
      Vitrine runs ViT, DeiT, DINO, MAE, CLIP and SigLIP on the CPU. Once a model is downloaded, it needs no network.
    </p>
  </description>
  <launchable type="desktop-id">vitrine.desktop</launchable>
  <provides>
    <binary>vitrine</binary>
    <mediatype>application/x-vitrine-lesson</mediatype>
    <mediatype>application/x-vitrine-classes</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
