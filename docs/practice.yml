# Practises every night on four runners, measures the result, and keeps one pull request up to date.
# Copy it to .github/workflows/, and see "Nightly, on GitHub Actions" in practice.md.
name: Practise

on:
  schedule:
    - cron: '17 2 * * *'
  workflow_dispatch:

concurrency: grpo-practice

permissions:
  contents: read

env:
  GRPO_PACKAGE: ${{ vars.GRPO_PACKAGE }}
  GRPO_MODEL: ${{ vars.GRPO_MODEL }}
  OPENAI_BASE_URL: ${{ vars.OPENAI_BASE_URL }}
  # What your tests need, such as: --allow-network --allow-env DATABASE_URL
  TEST_ACCESS: ''
  # For each shard of training, and of evaluation.
  MAX_TOKENS: 2000000
  MAX_SECONDS: 7200

jobs:
  mine:
    runs-on: ubuntu-latest
    steps:
      - &checkout
        uses: actions/checkout@v4
        with:
          fetch-depth: 0 # Tasks are made from past commits.
          persist-credentials: false
      - &node
        uses: actions/setup-node@v4
        with:
          node-version: 22
      - &grpo
        name: Install grpo
        run: npm install --global "${GRPO_PACKAGE:?Set the repository variable GRPO_PACKAGE.}"
      - &project
        name: Install what the tests need
        run: |
          sudo apt-get update -qq && sudo apt-get install -y -qq bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          npm ci # Replace this line with your project's own set-up.
      - run: grpo tasks mine ${{ env.TEST_ACCESS }} --max-time "$MAX_SECONDS"
      - uses: actions/upload-artifact@v4
        with:
          name: tasks
          path: .grpo/local/tasks
          include-hidden-files: true

  train:
    needs: mine
    runs-on: ubuntu-latest
    strategy: &shards
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - *checkout
      - *node
      - *grpo
      - *project
      - &tasks
        uses: actions/download-artifact@v4
        with:
          name: tasks
          path: .grpo/local/tasks
      - run: grpo train ${{ env.TEST_ACCESS }} --shard "$SHARD" --max-tokens "$MAX_TOKENS" --max-time "$MAX_SECONDS"
        env: &shard
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: training-${{ matrix.shard }}
          path: .grpo/local/shards
          include-hidden-files: true

  join:
    needs: train
    if: ${{ !cancelled() }} # The finished steps of a shard that failed still count.
    runs-on: ubuntu-latest
    steps:
      - *checkout
      - *node
      - *grpo
      - uses: actions/download-artifact@v4
        with:
          pattern: training-*
          path: ${{ runner.temp }}/shards
      - run: grpo join "$RUNNER_TEMP/shards"
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - uses: actions/upload-artifact@v4
        with:
          name: library
          path: |
            .grpo/lessons
            .grpo/instructions
            .grpo/evidence
            .grpo/local/.gitignore
            .grpo/local/training.json
          include-hidden-files: true

  measure:
    needs: join
    if: ${{ !cancelled() && needs.join.result == 'success' }}
    runs-on: ubuntu-latest
    strategy: *shards
    steps:
      - *checkout
      - *node
      - *grpo
      - *project
      - *tasks
      - &library
        uses: actions/download-artifact@v4
        with:
          name: library
          path: .grpo
      - run: grpo eval ${{ env.TEST_ACCESS }} --shard "$SHARD" --max-tokens "$MAX_TOKENS" --max-time "$MAX_SECONDS"
        env: *shard
      - uses: actions/upload-artifact@v4
        with:
          name: evaluation-${{ matrix.shard }}
          path: .grpo/local/shards
          include-hidden-files: true

  # The only job that can write to the repository. It has no key, and runs no model-written code.
  propose:
    needs: [join, measure]
    if: ${{ !cancelled() && needs.join.result == 'success' }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
      - *node
      - *grpo
      - *library
      - uses: actions/download-artifact@v4
        with:
          pattern: evaluation-*
          path: ${{ runner.temp }}/shards
      - run: |
          if [ -d "$RUNNER_TEMP/shards" ]; then grpo join "$RUNNER_TEMP/shards"; fi
          grpo report --report "$RUNNER_TEMP/report.html" > "$RUNNER_TEMP/report.txt"
      - id: report
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: ${{ runner.temp }}/report.html
      - name: Open or update the pull request
        env:
          GH_TOKEN: ${{ github.token }}
          REPORT_URL: ${{ steps.report.outputs.artifact-url }}
        run: |
          git add .grpo
          if git diff --cached --quiet -- .grpo/lessons .grpo/instructions; then
            echo 'Nothing new was learned.'
            exit 0
          fi
          git -c user.name='github-actions[bot]' \
            -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --message 'Add lessons from practice'
          git push --force origin HEAD:refs/heads/grpo/practice

          # Indented, so that nothing a model wrote is read as Markdown.
          body="$RUNNER_TEMP/body.md"
          { sed '/^Report: /d; s/^/    /' "$RUNNER_TEMP/report.txt"; printf '\nThis measures the whole library, old lessons too. [The report](%s) has the curves.\n' "$REPORT_URL"; } > "$body"
          title='Lessons from practice'
          if grep -q '^Worse:' "$RUNNER_TEMP/report.txt"; then title="Do not merge, measured as worse: $title"; fi
          open=$(gh pr list --head grpo/practice --json number,isCrossRepository --jq 'map(select(.isCrossRepository | not))[0].number // empty')
          if [ -n "$open" ]; then
            gh pr edit "$open" --title "$title" --body-file "$body"
          else
            gh pr create --head grpo/practice --title "$title" --body-file "$body"
          fi
