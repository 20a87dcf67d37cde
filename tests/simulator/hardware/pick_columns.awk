# Prints the `wanted` columns of ncu's CSV, without thousands separators, as tab-separated values.
{ gsub(/^"|"$/, "") }
$1 == "ID" {
  for (i = 1; i <= NF; i++) column[$i] = i
  count = split(wanted, names, ",")
}
$1 ~ /^[0-9]+$/ {
  for (i = 1; i <= count; i++) {
    value = $column[names[i]]
    gsub(/,/, "", value)
    printf "%s%s", value, i < count ? "\t" : "\n"
  }
}
