#error the file beside the program comes first
