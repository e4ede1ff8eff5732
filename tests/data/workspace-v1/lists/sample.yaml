# A list to copy from. Its papers are made up; see seeds/exampleconf-2025.txt.
title: Imaginary LLM safety
description: For the spring reading group.
papers:
  - id: quill2025tideguard  # comments survive every command
    note: Start here; section 3 has the probe.
    status: read  # unread (the default), reading, read or skipped
sections:
  - title: Attacks and biases
    description: What goes wrong, and how to measure it.
    papers:
      - id: nobody2025rhymebreak
        status: reading
      - example2025otters
  - title: Background
    papers:
      - madeup2025steepavg
      - id: fogbench-zysw3r  # no catalog has this one, so it keeps its first ID
        note: Ask the authors for the title.
