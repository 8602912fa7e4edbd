# Written by grade setup.
grade:
  image: ubuntu:24.04
  timeout: 30m
  script:
    - sh .answerkey/install.sh .
    - sh .answerkey/run.sh . junit grade-junit.xml
  artifacts:
    when: always
    reports:
      junit: grade-junit.xml
