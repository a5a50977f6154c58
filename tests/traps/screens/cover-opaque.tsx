import { CoveredCounter } from '@/kit/cover';

export default function CoverOpaqueTrap() {
  return <CoveredCounter cover={{ backgroundColor: '#444' }} />;
}
