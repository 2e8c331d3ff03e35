/* Prints a campaign's certified forming limit curve: evaluate FOLDER [SETTING=VALUE ...] */

#include <neckline.h>
#include <stdio.h>

int main(int count, const char* const* arguments) {
  if (count < 2) return 2;
  const neckline_request request = {
      .path = arguments[1], .settings = arguments + 2, .setting_count = (size_t)count - 2};
  neckline_error error;
  neckline_result* result = NULL;
  neckline_array curve = {0};

  neckline_status status = neckline_flc(&request, &result, &error);
  if (status == NECKLINE_OK) status = neckline_result_array(result, "curve", &curve, &error);
  for (size_t point = 0; point < curve.shape[0]; ++point)
    printf("minor %.3f, major %.3f\n", curve.values[2 * point], curve.values[2 * point + 1]);
  /* The points alone do not show a gap. */
  const char* summary = NULL;
  if (status == NECKLINE_OK) status = neckline_result_text(result, "summary", &summary, &error);
  if (summary != NULL) fputs(summary, stderr);
  neckline_result_close(result);

  if (status != NECKLINE_OK) fprintf(stderr, "%s\n", error.message);
  return status != NECKLINE_OK;
}
