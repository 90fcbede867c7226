#pragma once

#include <anyfft/export.h>
