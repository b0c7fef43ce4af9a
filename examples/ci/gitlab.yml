# Add to .gitlab-ci.yml. Put this project's repository and tag in the `pip install` line.
i18npath:
  image: python:3.13
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
  before_script:
    - pip install "git+URL-OF-THIS-REPOSITORY@TAG"
  script:
    - range="$CI_MERGE_REQUEST_DIFF_BASE_SHA..$CI_COMMIT_SHA"
    - i18npath check --git "$range" --contents --format gitlab > i18npath.json || true
    - i18npath check --git "$range" --contents --strict
  artifacts:
    when: always
    reports:
      codequality: i18npath.json
