// The settings of a text slide. FigureSettings.inc explains the form.
